"""A canvas for pixel art, with one layer for a sprite's body and one for its glow.

A paint is "rrggbb" or "rrggbbaa" in sRGB. One that starts with "*" glows.
"""

from collections.abc import Iterator

Point = tuple[int, int]
Color = tuple[int, int, int, int]

INK = "1b1930"
SHADOW = "0a081870"
DARK, STEEL, LIGHT, SHINE = "3d4266", "6a76a3", "98a6cc", "d2dcf0"
BAYER = (0, 8, 2, 10, 12, 4, 14, 6, 3, 11, 1, 9, 15, 7, 13, 5)


def chance(*seeds: int) -> float:
    """A number in 0..1 that depends on the seeds alone."""
    state = 2166136261
    for seed in seeds:
        state = (state ^ seed) * 747796405 + 2891336453 & 0xFFFFFFFF
        state = (state ^ state >> 15) * 277803737 & 0xFFFFFFFF
    return (state ^ state >> 16) / 2**32


def ramp(paints: str, level: float, x: int, y: int) -> str:
    """The paint at `level`, in 0..1, with an ordered dither where two of them meet."""
    steps = paints.split()
    nudge = (BAYER[y % 4 * 4 + x % 4] / 16 - 0.5) * 0.5
    return steps[max(0, min(len(steps) - 1, int(level * len(steps) + nudge)))]


def oval(x: int, y: int, w: int, h: int) -> Iterator[tuple[int, int, float, float]]:
    """The pixels of the ellipse in a box, each with its place in the unit disc."""
    for row in range(h):
        for column in range(w):
            u, v = (2 * column + 1) / w - 1, (2 * row + 1) / h - 1
            if u * u + v * v <= 1:
                yield x + column, y + row, u, v


def over(top: Color, below: Color) -> Color:
    kept = below[3] * (255 - top[3]) // 255
    alpha = top[3] + kept
    r, g, b = ((top[i] * top[3] + below[i] * kept) // alpha for i in range(3))
    return r, g, b, alpha


class Canvas:
    def __init__(self, width: int, height: int) -> None:
        self.width, self.height = width, height
        self.body: dict[Point, Color] = {}
        self.glow: dict[Point, Color] = {}

    def dot(self, x: int, y: int, paint: str) -> None:
        if not (0 <= x < self.width and 0 <= y < self.height):
            return
        r, g, b, a = bytes.fromhex((paint.lstrip("*") + "ff")[:8])
        layer = self.glow if paint[0] == "*" else self.body
        layer[x, y] = over((r, g, b, a), layer.get((x, y), (0, 0, 0, 0)))
        if layer is self.body and a == 255:
            self.glow.pop((x, y), None)

    def erase(self, x: int, y: int) -> None:
        self.body.pop((x, y), None)
        self.glow.pop((x, y), None)

    def rect(self, x: int, y: int, w: int, h: int, paint: str) -> None:
        for row in range(y, y + h):
            for column in range(x, x + w):
                self.dot(column, row, paint)

    def panel(self, x: int, y: int, w: int, h: int, paint: str) -> None:
        """A rectangle with a bevel that is lit from above."""
        self.rect(x, y, w, h, paint)
        self.rect(x, y, w, 1, "ffffff50")
        self.rect(x, y + 1, 1, h - 2, "ffffff20")
        self.rect(x + w - 1, y + 1, 1, h - 2, "1b193038")
        self.rect(x, y + h - 1, w, 1, "1b193070")

    def disc(self, x: int, y: int, w: int, h: int, paint: str) -> None:
        for column, row, _, _ in oval(x, y, w, h):
            self.dot(column, row, paint)

    def line(self, start: Point, end: Point, paint: str, width: int = 1) -> None:
        dx, dy = end[0] - start[0], end[1] - start[1]
        steps = max(abs(dx), abs(dy), 1)
        for i in range(steps + 1):
            x, y = start[0] + round(dx * i / steps), start[1] + round(dy * i / steps)
            self.rect(x, y, width, 1, paint)

    def stamp(self, x: int, y: int, rows: str, **paints: str) -> None:
        """Draws rows of letters, each of which names a paint. A dot draws nothing."""
        for row, letters in enumerate(rows.split()):
            for column, letter in enumerate(letters):
                if letter != ".":
                    self.dot(x + column, y + row, paints[letter])

    def outline(self) -> "Canvas":
        """Inks around all that is opaque."""
        solid = {at for at, c in (self.body | self.glow).items() if c[3] == 255}
        solid |= {at for at, c in self.body.items() if c[3] == 255}
        for x, y in sorted(solid):
            for near in ((x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)):
                if near not in solid:
                    self.dot(*near, INK)
        return self
