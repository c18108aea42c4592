"""Paints the knight's skin.

A painter takes the angle around a part, in turns from its front, and the distance down
it, in rings. It gives a material and a shade in 0..1.
"""

import struct
from collections.abc import Callable
from math import cos, hypot, sin, tau

Painter = Callable[[float, float], tuple[int, float]]

SIZE = 256
SHADES = 32
STEEL, GOLD, BLUE, RED, LEATHER, LINEN, NIGHT = range(7)
# Each material's darkest, middle and lightest colour, in sRGB.
RAMPS = (
    ("39415c", "9aa8c0", "f0f6ff"),
    ("6b3d14", "e0a030", "fff0a8"),
    ("101f52", "2559c4", "78b4ff"),
    ("4d0f22", "cc2f35", "ff9070"),
    ("2b1710", "7d4a2b", "c99560"),
    ("7d7061", "e3d8bf", "fffcf0"),
    ("07070f", "1c6680", "d0ffff"),
)


def rivet(across: float, down: float) -> bool:
    return hypot(across % 1 - 0.5, down) < 0.2


def helmet(turn: float, ring: float) -> tuple[int, float]:
    side = abs(turn)
    slit = max(abs(ring - 3.3) / 0.42, side / 0.175)
    if slit < 1:
        eye = hypot((side - 0.065) / 0.024, (ring - 3.3) / 0.3)
        return NIGHT, 1.0 if eye < 1 else max(0.0, 1.1 - 0.6 * eye)
    if abs(ring - 3.3) < 0.62 and side < 0.195 or side < 0.03 - 0.005 * ring:
        return GOLD, 0.62
    if abs(ring - 2.6) < 0.2 or ring > 4.78:
        return GOLD, 0.95 if rivet(20 * turn, (ring - 2.6) * 1.6) else 0.48
    if 4.1 < ring < 4.6 and 0.025 < side < 0.125 and side * 28 % 1 > 0.6:
        return NIGHT, 0.05
    ear = hypot((side - 0.27) / 0.05, (ring - 3.5) / 0.6)
    if ear < 1:
        return (GOLD, 0.6) if ear < 0.45 else (STEEL, 0.3 if ear > 0.8 else 0.7)
    return STEEL, 0.72 - 0.04 * ring


def torso(turn: float, ring: float) -> tuple[int, float]:
    side = abs(turn)
    if ring < 1.25:
        return RED, 0.45
    if abs(ring - 3.85) < 0.35:
        if side < 0.05:
            is_hole = side < 0.025 and abs(ring - 3.85) < 0.17
            return (LEATHER, 0.2) if is_hole else (GOLD, 0.7)
        return LEATHER, 0.5 - 0.5 * abs(ring - 3.85)
    if abs(side - 0.25) < 0.06:
        return mail(2 * turn, ring)
    if abs(side - 0.25) < 0.075 or 4.82 < ring < 5.1:
        return GOLD, 0.55
    if (side / 0.11) ** 0.7 + (abs(ring - 2.4) / 0.95) ** 0.7 < 1:
        return GOLD, 0.75 if turn * (ring - 2.4) > 0 else 0.55
    return BLUE, 0.5 + 0.12 * max(ring - 4, 0) * cos(tau * 10 * turn)


def mail(turn: float, ring: float) -> tuple[int, float]:
    return STEEL, 0.3 + 0.13 * sin(tau * 12 * turn) * sin(tau * 3 * ring)


def plume(turn: float, ring: float) -> tuple[int, float]:
    if ring < 0.55:
        return GOLD, 0.55
    return RED, 0.42 + 0.05 * ring + 0.1 * sin(tau * 7 * turn + 2 * ring)


def pauldron(turn: float, ring: float) -> tuple[int, float]:
    if ring > 2.5:
        return GOLD, 0.9 if rivet(8 * turn, ring - 2.75) else 0.52
    return STEEL, 0.35 if abs(ring - 1.9) < 0.07 else 0.7


def arm(turn: float, ring: float) -> tuple[int, float]:
    if ring < 1.2:
        return mail(turn, ring)
    if ring < 2.1:
        return (GOLD, 0.55) if ring > 1.8 else (STEEL, 0.65)
    return LEATHER, 0.6 - 0.2 * (ring > 3 and turn * 8 % 1 < 0.15)


def leg(turn: float, ring: float) -> tuple[int, float]:
    if hypot(turn / 0.2, (ring - 1) / 0.3) < 1:
        return GOLD, 0.6
    return mail(turn, 2 * ring) if ring < 0.95 else (STEEL, 0.62)


def boot(turn: float, ring: float) -> tuple[int, float]:
    if ring < 1.5:
        return STEEL, 0.35 if ring > 1.38 else 0.65
    return LEATHER, 0.15 if abs(turn) < 0.2 else 0.55


def shield(turn: float, ring: float) -> tuple[int, float]:
    if ring < 1:
        return GOLD, 0.8 - 0.3 * ring
    if ring < 2:
        return (LINEN, 0.6) if int((turn + 1) * 4) % 2 else (RED, 0.5)
    if ring < 3:
        return (GOLD, 0.8) if rivet(8 * turn, (ring - 2.5) / 2) else (STEEL, 0.55)
    return LEATHER, 0.2 if turn * 8 % 1 < 0.1 else 0.45


def blade(turn: float, _: float) -> tuple[int, float]:
    return STEEL, 0.95 if int((turn + 1) * 4) % 2 else 0.7


def guard(_: float, ring: float) -> tuple[int, float]:
    return GOLD, 0.4 + 0.15 * abs(ring - 1.5)


def cape(turn: float, ring: float) -> tuple[int, float]:
    if abs(turn) > 0.25 and 2.55 < ring < 2.75:
        return GOLD, 0.6
    return RED, 0.25 + 0.2 * (abs(turn) > 0.25) + 0.04 * ring * cos(tau * 6 * turn)


def palette() -> bytes:
    colors = bytearray()
    for ramp in RAMPS:
        stops = [bytes.fromhex(stop) for stop in ramp]
        for shade in range(SHADES):
            half, t = divmod(2 * shade / SHADES, 1)
            ends = zip(stops[int(half)], stops[int(half) + 1], strict=True)
            colors.extend(round(a + (b - a) * t) for a, b in ends)
    return bytes(colors).ljust(768, b"\0")


def palette_index(material: int, shade: float) -> int:
    return material * SHADES + max(0, min(SHADES - 1, int(shade * SHADES)))


def pcx(rows: list[bytearray]) -> bytes:
    """An 8-bit, run-length encoded PCX."""
    data = bytearray(
        struct.pack("<4B6H", 10, 5, 1, 8, 0, 0, SIZE - 1, SIZE - 1, 72, 72)
    )
    data += bytes(49) + struct.pack("<B2H", 1, SIZE, 1) + bytes(58)
    for row in rows:
        at = 0
        while at < SIZE:
            run = 1
            while run < 63 and at + run < SIZE and row[at + run] == row[at]:
                run += 1
            data.extend(
                (192 + run, row[at]) if run > 1 or row[at] >= 192 else (row[at],)
            )
            at += run
    return bytes(data) + b"\x0c" + palette()
