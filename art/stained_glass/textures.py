"""Stone, ironwork, leaves and the projectors' slides. Colours are sRGB."""

import math

from art.common import png
from art.common.geometry import Color, Vec
from art.common.noise import noise, ramp, random


def mottle(u: float, v: float) -> float:
    return noise(u, v, 7) + 0.7 * noise(u, v, 23) + 0.5 * noise(u, v, 71)


def limestone(shade: float, warmth: float) -> Color:
    """Both are rounded, so that a texture fits a palette."""
    shade, warmth = round(shade * 56) / 56, round(warmth * 2) / 2
    return (shade, shade * (0.97 - 0.025 * warmth), shade * (0.92 - 0.06 * warmth), 1)


def block(u: float, v: float) -> tuple[float, float]:
    """A random number for the block of a wall at `uv`, and the uv distance to its joint."""
    course = math.floor(v * 8)
    along = (u + 0.125 * course + 0.06 * random(course % 8)) * 4
    gap = min((0.5 - abs(along % 1 - 0.5)) / 4, (0.5 - abs(v * 8 % 1 - 0.5)) / 8)
    return random("block", math.floor(along) % 4, course % 8), gap


def ashlar() -> bytes:
    def color(u: float, v: float) -> Color:
        tone, gap = block(u, v)
        shade = 0.68 + 0.13 * tone + 0.07 * mottle(u, v)
        return limestone(shade * (0.68 + 0.32 * ramp(gap, 0, 0.005)), tone * 7 % 1)

    return png.draw(384, 384, color)


def ashlar_normals() -> bytes:
    def height(u: float, v: float) -> float:
        return 0.003 * ramp(block(u, v)[1], 0, 0.01) + 0.002 * mottle(u, v)

    def color(u: float, v: float) -> Color:
        e = 1 / 512
        slopes = (
            height(u - e, v) - height(u + e, v),
            height(u, v + e) - height(u, v - e),
        )
        x, y = (round(slope / (2 * e) * 14) / 14 for slope in slopes)
        normal = Vec(x, y, 1).unit() * 0.5 + Vec(0.5, 0.5, 0.5)
        return (*normal.xyz(), 1)

    return png.draw(256, 256, color)


def paving() -> bytes:
    """Pale slabs on the diagonal, with a dark square where four meet."""

    def color(u: float, v: float) -> Color:
        a, b = (u + v) * 3, (u - v) * 3
        i, j = math.floor(a), math.floor(b)
        tone = random("slab", (i + j) % 6, (i - j) % 6)
        x, y = 0.5 - abs(a % 1 - 0.5), 0.5 - abs(b % 1 - 0.5)
        shade = 0.76 + 0.07 * tone + 0.045 * mottle(u, v)
        shade *= 0.72 + 0.28 * ramp(min(x, y), 0, 0.018)
        return limestone(shade * (0.6 + 0.4 * ramp(x + y, 0.09, 0.11)), 0.6 * tone)

    return png.draw(384, 384, color)


def grille() -> bytes:
    """One quatrefoil between bars."""

    def color(u: float, v: float) -> Color:
        far, near = sorted((abs(u - 0.5), abs(v - 0.5)), reverse=True)
        lobe = abs(math.hypot(far - 0.24, near) - 0.22)
        boss = abs(math.hypot(far - 0.5, near - 0.5) - 0.17)
        return (1, 1, 1, ramp(min(lobe, boss, 0.5 - far), 0.05, 0.02))

    return png.draw(96, 96, color)


def frond() -> bytes:
    """A palm's leaf, with its stalk at the top."""

    def color(u: float, v: float) -> Color:
        side = 2 * abs(u - 0.5)
        reach = math.sin(math.pi * max(v - 0.15, 0) / 0.85) ** 0.6 + 1e-6
        leaflet = abs((v - 0.13 * side) * 15 % 1 - 0.5)
        is_leaf = side < 0.04 or leaflet < 0.4 * (1 - (side / reach) ** 3)
        shade = 0.8 + round(side * 8) / 24
        return (0.27 * shade, 0.5 * shade, 0.2 * shade, float(is_leaf))

    return png.draw(64, 192, color)


def slides() -> bytes:
    """A sunburst above a ring of stars."""

    def color(u: float, v: float) -> Color:
        x, y = 2 * u - 1, 4 * v % 2 - 1
        radius, turn = math.hypot(x, y), math.atan2(y, x) / math.tau
        light = ramp(radius, 0.74, 0.72)
        if v < 0.5:
            tip = 0.98 - 0.4 * abs(turn * 24 % 1 - 0.5)
            rim = ramp(radius, 0.77, 0.79) * ramp(radius, tip, tip - 0.03)
        else:
            across = abs(turn * 18 % 1 - 0.5) * math.tau / 18 * radius
            rim = ramp(math.sqrt(across) + math.sqrt(abs(radius - 0.865)), 0.4, 0.34)
        return (light + rim, light + 0.82 * rim, light + 0.5 * rim, 1)

    return png.draw(256, 512, color)
