"""The room itself: the view outside, the deck, the core in it, and the walls."""

from math import atan2, hypot, sin, tau

from .pixels import DARK, INK, LIGHT, SHINE, STEEL, Canvas, chance, oval, ramp


def space(frame: int) -> Canvas:
    c = Canvas(128, 36)
    for y in range(36):
        for x in range(128):
            band = y - 26 + 0.22 * x + 3 * sin(x / 9) + 2 * sin(x / 4 + y / 3)
            sky = "*0c0b26 *17143f *2a1c5c *48267a"
            c.dot(x, y, ramp(sky, 0.9 - abs(band) / 17, x, y))
    for star in range(46):
        x, y = int(chance(star, 1) * 128), int(chance(star, 2) * 36)
        c.dot(x, y, "*ffffff" if (star + frame) % 4 == 0 else "*8f9be0")
        if star % 12 == frame:
            c.stamp(x - 1, y - 1, ".s. sws .s.", s="*8f9be0", w="*ffffff")
    for x, y, u, v in oval(62, 6, 54, 54):
        level = 0.5 - 0.42 * u - 0.2 * v + 0.13 * sin(13 * v + 4 * u + sin(6 * u))
        c.dot(x, y, ramp("*3a1f5c *8a3470 *d8566a *ff9366 *ffd596", level, x, y))
    for x, y, u, v in oval(22, 8, 9, 9):
        c.dot(x, y, ramp("*3c4a8c *8fb0e0 *e4f2ff", 0.55 - 0.5 * u - 0.2 * v, x, y))
    return c


def deck(_: int) -> Canvas:
    c = Canvas(320, 124)
    c.rect(0, 0, 320, 124, DARK)
    for row in range(8):
        for column in range(20):
            x, y, wear = column * 16, row * 16 - 2, chance(column, row)
            c.panel(x, y, 15, 15, "7580ad" if (row + column) % 2 else "6b74a0")
            if wear < 0.09:
                for slot in range(4):
                    c.rect(x + 3, y + 4 + 2 * slot, 9, 1, DARK)
            elif wear < 0.5:
                for dx, dy in ((2, 2), (12, 2), (2, 12), (12, 12)):
                    c.dot(x + dx, y + dy, "4d547f")
            elif wear < 0.65:
                c.line((x + 4, y + 10), (x + 8, y + 7), "8893bd")
    for depth in range(3):
        c.rect(0, 0, 320, 2 + 2 * depth, "1b193038")
    rug(c)
    guide_lights(c)
    channel(c)
    c.disc(233, 54, 34, 17, INK)
    c.disc(234, 54, 32, 15, LIGHT)
    c.disc(237, 56, 26, 11, "*5a8cff")
    c.disc(239, 57, 22, 9, "*1d2a6b")
    c.disc(246, 60, 8, 3, "*cfe6ff")
    return c


def rug(c: Canvas) -> None:
    for inset, paint in enumerate(("5e2a45", "e0b070", "a8404f", "7d3048")):
        c.disc(12 + 2 * inset, 48 + inset, 66 - 4 * inset, 40 - 2 * inset, paint)
    for x, y, u, v in oval(20, 53, 50, 30):
        if (abs(x % 8 - 4) + abs(y % 8 - 4)) == 2 and hypot(u, v) < 0.95:
            c.dot(x, y, "b8584f")


def guide_lights(c: Canvas) -> None:
    for x in range(20, 304, 16):
        c.rect(x - 1, 28, 9, 3, INK)
        c.rect(x, 29, 7, 1, "*3fa9c9")
    for x in (90, 97, 217, 224):
        arrow = "aa.. .aa. ..aa .aa. aa.." if x < 160 else "..aa .aa. aa.. .aa. ..aa"
        c.stamp(x + 1, 60, arrow, a="*4fe0e8")


def channel(c: Canvas) -> None:
    """Hot coolant under a grating."""
    for x in range(320):
        for y in (91, 92, 93, 110, 111, 112):
            c.dot(x, y, "e8c04a" if (x + y) % 8 < 4 else "2b2840")
        c.rect(x, 94, 1, 16, INK)
        for y in range(96, 109):
            heat = 1 - abs(y - 103) / 9 + 0.13 * sin(x / 7 + 2 * sin(y / 2 + x / 17))
            c.dot(
                x, y, ramp("*7a1f3a *c93a32 *f2702e *ffa53d *ffd977", heat - 0.1, x, y)
            )
    for x in range(0, 320, 8):
        c.rect(x, 95, 1, 15, "*5c1c30b0")
    for x in range(-1, 320, 32):
        c.panel(x, 94, 3, 16, STEEL)


def core(frame: int) -> Canvas:
    """A glass floor over the reactor, with rings that spread from its middle."""
    c = Canvas(112, 52)
    c.disc(0, 0, 112, 52, INK)
    c.disc(1, 1, 110, 50, STEEL)
    c.disc(1, 1, 110, 48, LIGHT)
    c.disc(5, 4, 102, 44, INK)
    for x, y, u, v in oval(6, 5, 100, 42):
        radius, turn = hypot(u, v), atan2(v, u) / tau
        level = 1.05 - 0.85 * radius + 0.09 * sin(tau * (3 * radius - frame / 4))
        c.dot(x, y, ramp("*14508c *1a86b8 *27bcd6 *62e8e4 *c4fff0", level, x, y))
        is_spoke = radius > 0.66 and abs((turn * 12) % 1 - 0.5) < 0.035
        if is_spoke or abs(radius - 0.66) < 0.017:
            c.dot(x, y, "*123a70a0")
    for x, y, u, v in oval(2, 2, 108, 47):
        if hypot(u, v) > 0.965 and abs((atan2(v, u) / tau * 12 + 0.5) % 1 - 0.5) < 0.06:
            c.dot(x, y, "*ffe9a0")
    return c


def walls(_: int) -> Canvas:
    c = Canvas(320, 180)
    for x in range(0, 320, 32):
        c.panel(x, 6, 32, 36, "8e97bf")
        c.panel(x, 45, 32, 11, "596190")
        c.stamp(x + 2, 9, "r" + "." * 26 + "r", r=DARK)
    c.panel(0, 42, 320, 3, "e08a4a")
    c.rect(0, 55, 320, 1, INK)
    for y, paint in ((9, "b86a58"), (13, STEEL)):
        c.panel(228, y, 92, 3, paint)
        for x in range(236, 320, 22):
            c.panel(x, y - 1, 2, 5, SHINE)
    window(c)
    door(c)
    c.rect(53, 11, 26, 9, INK)
    letters = "aaa..a..aaa a...a.a..a. aa..aaa..a. a...a.a..a. aaa.a.a..a."
    c.stamp(56, 13, letters, a="*ff7ac0")
    c.stamp(
        70, 12, ".s.s.. ...... aaaaa. aaaa.a aaaaa. .aaa..", a="*ffd977", s="*ffffff"
    )
    for x, y, w, h in (
        (0, 0, 320, 6),
        (0, 0, 8, 180),
        (312, 0, 8, 180),
        (0, 173, 320, 7),
    ):
        c.rect(x, y, w, h, "34365a")
    for x, y, w, h in (
        (7, 5, 306, 1),
        (7, 5, 1, 169),
        (312, 5, 1, 169),
        (7, 173, 306, 1),
    ):
        c.rect(x, y, w, h, SHINE)
    for x in range(30, 320, 52):
        c.rect(x, 176, 3, 1, "*d8566a")
    return c


def window(c: Canvas) -> None:
    c.rect(93, 7, 134, 41, INK)
    c.panel(94, 8, 132, 39, LIGHT)
    for left, width in ((97, 40), (140, 40), (183, 40)):
        for y in range(11, 44):
            for x in range(left, left + width):
                corner = min(x - left, left + width - 1 - x) + min(y - 11, 43 - y)
                if corner >= 3:
                    c.erase(x, y)
                    if (x - left + y) in (22, 23, 24, 27):
                        c.dot(x, y, "b8ccff30")


def door(c: Canvas) -> None:
    c.rect(13, 19, 30, 37, INK)
    c.panel(14, 20, 28, 36, DARK)
    for x in (16, 28):
        c.panel(x, 23, 12, 32, "d9b356")
        c.rect(x + 3, 27, 6, 9, INK)
        c.rect(x + 4, 28, 4, 7, "*4f7fb8")
        c.line((x + 4, 32), (x + 7, 29), "*a5d2f0")
    for x in range(16, 40):
        for y in range(47, 52):
            c.dot(x, y, "f0d070" if (x + y) % 6 < 3 else "2b2840")
    c.rect(21, 14, 14, 4, INK)
    c.rect(22, 15, 12, 2, "*ffe9b0")
    c.panel(45, 32, 5, 8, DARK)
    c.rect(46, 34, 3, 2, "*6bff9a")
