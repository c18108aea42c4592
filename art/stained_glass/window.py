"""The great window: a rose over four lancets. Points are metres on its wall."""

import math
from collections.abc import Callable

from art.common import png
from art.common.geometry import Arch, Color, Pair
from art.common.noise import random

OPENING = Arch(0, 2.4, 1.6, 5.6, 3.2)
LANCETS = [Arch(x, 0.6, 1.6, 3.6, 0.85) for x in (-1.8, -0.6, 0.6, 1.8)]
FLANK = Arch(0, 0.52, 5.0, 6.9, 0.75)
ROSE_CENTER, ROSE_RADIUS = (0, 6.4), 2.0
HEART_RADIUS, PETAL_RADIUS, PETALS = 0.48, 1.2, 12
TEXELS_TO_A_METRE = 112

# sRGB, and alpha.
RUBY: Color = (0.95, 0.12, 0.16, 0.98)
AMBER: Color = (1.0, 0.56, 0.1, 0.98)
GOLD: Color = (1.0, 0.82, 0.24, 0.96)
GREEN: Color = (0.16, 0.76, 0.42, 0.97)
TEAL: Color = (0.14, 0.72, 0.86, 0.97)
BLUE: Color = (0.14, 0.36, 1.0, 0.98)
VIOLET: Color = (0.6, 0.24, 0.92, 0.98)
NIGHT: Color = (0.14, 0.13, 0.5, 1)
SMOKE: Color = (0.72, 0.71, 0.68, 0.92)
CLEAR: Color = (1.0, 0.93, 0.76, 0.45)
LEAD: Color = (0.04, 0.04, 0.04, 1)

# A piece of glass: its colour, and what tells it from its neighbours.
Piece = tuple[Color, str, int, int]


def uv(frame: Arch, point: Pair) -> Pair:
    """Where a point lies in the texture that `glass` draws for this frame."""
    top = frame.spring + frame.rise
    return (
        0.5 + 0.5 * (point[0] - frame.middle) / frame.half_width,
        (top - point[1]) / (top - frame.sill),
    )


def quarry(color: Color, x: float, y: float, size: float) -> Piece:
    return (
        color,
        "quarry",
        math.floor((x + 0.7 * y) / size),
        math.floor((x - 0.7 * y) / size),
    )


def sector(
    x: float, y: float, count: int, shift: float = 0
) -> tuple[int, float, float]:
    """Which of `count` sectors a point is in, and how far along and off that one's axis."""
    turn = math.atan2(y, x) / math.tau * count + shift
    angle, radius = (turn % 1 - 0.5) * math.tau / count, math.hypot(x, y)
    return (
        math.floor(turn) % count,
        radius * math.cos(angle),
        abs(radius * math.sin(angle)),
    )


def rose(x: float, y: float) -> Piece:
    radius = math.hypot(x, y)
    if radius < HEART_RADIUS:
        index, along, off = sector(x, y, 6)
        if radius < 0.14:
            return (CLEAR, "eye", 0, 0)
        return (
            GOLD if math.hypot(along - 0.25, off) < 0.15 else RUBY,
            "heart",
            index,
            0,
        )
    if radius > ROSE_RADIUS - 0.17:
        index = sector(x, y, 48)[0]
        return (AMBER if index % 2 else GOLD, "rim", index, 0)
    index, along, off = sector(x, y, PETALS)
    cap = math.hypot(along - PETAL_RADIUS, off)
    if along < PETAL_RADIUS or cap < PETAL_RADIUS * math.tan(math.pi / PETALS):
        if abs(along - 1.12) / 0.3 + off / 0.14 < 1:
            return (TEAL if index % 2 else GOLD, "lozenge", index, 0)
        return (BLUE if index % 2 else RUBY, "petal", index, int((along - off) / 0.28))
    index, along, off = sector(x, y, PETALS, 0.5)
    roundel = math.hypot(along - 1.6, off)
    if roundel < 0.21:
        return (CLEAR if roundel < 0.09 else GREEN, "roundel", index, 0)
    return (BLUE, "field", index, int(off / 0.24))


def lancet(index: int, x: float, y: float) -> Piece:
    field, foil, heart = [
        (BLUE, GOLD, RUBY),
        (RUBY, TEAL, CLEAR),
        (AMBER, BLUE, CLEAR),
        (GREEN, GOLD, VIOLET),
    ][index]
    if LANCETS[index].inset(x, y) < 0.14:
        step = math.floor(y / 0.2)
        return (CLEAR if step % 3 == 0 else field, "border", step, 0)
    x -= LANCETS[index].middle
    row, up = divmod(y - OPENING.sill - 0.12, 0.84)
    lobe, along, off = sector(x, up - 0.42, 4, 0.5)
    if row < 3 and along + off < 0.15:
        return (heart, "heart", int(row), 0)
    if row < 3 and math.hypot(along - 0.18, off) < 0.17:
        return (foil, "foil", int(row), lobe)
    return quarry(field, x, y, 0.23)


def great(x: float, y: float) -> Piece:
    if math.dist((x, y), ROSE_CENTER) < ROSE_RADIUS:
        return rose(x - ROSE_CENTER[0], y - ROSE_CENTER[1])
    for index, arch in enumerate(LANCETS):
        if arch.inset(x, y) > 0:
            return lancet(index, x, y)
    for center in [(2.0, 4.85), (0.0, 8.58)]:
        if math.dist((abs(x), y), center) < 0.17:
            return (RUBY, "eyelet", 0, 0)
    return quarry(NIGHT, abs(x), y, 0.25)


def grisaille(x: float, y: float) -> Piece:
    """Nearly grey, so that a model in its light shows its own colours."""
    if FLANK.inset(x, y) < 0.1:
        step = math.floor(y / 0.2)
        return (BLUE if step % 2 else AMBER, "border", step, 0)
    return quarry(SMOKE, x, y, 0.42)


def glass(frame: Arch, piece_at: Callable[[float, float], Piece]) -> bytes:
    """Each piece has a shade of its own, and lead runs wherever two meet."""
    top = frame.spring + frame.rise
    width = round(2 * frame.half_width * TEXELS_TO_A_METRE)
    height = round((top - frame.sill) * TEXELS_TO_A_METRE)
    xs = [(i - 0.5) / TEXELS_TO_A_METRE - frame.half_width for i in range(width + 2)]
    ys = [top - (j - 0.5) / TEXELS_TO_A_METRE for j in range(height + 2)]
    pieces = [[piece_at(x, y) for x in xs] for y in ys]

    def color(i: int, j: int) -> Color:
        piece = pieces[j + 1][i + 1]
        if any(other != piece for row in pieces[j : j + 3] for other in row[i : i + 3]):
            return LEAD
        shade = 1 - 0.05 * math.floor(5 * random(*piece[1:]))
        red, green, blue, alpha = piece[0]
        return (red * shade, green * shade, blue * shade, alpha)

    return png.encode([[color(i, j) for i in range(width)] for j in range(height)])
