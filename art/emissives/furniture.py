"""What stands in the room. Each function draws one frame of a sprite."""

from itertools import pairwise
from math import atan2, cos, hypot, sin, tau

from .pixels import DARK, INK, LIGHT, SHADOW, SHINE, STEEL, Canvas, chance, oval, ramp

KEYS = ("*ff6b6b", "*ffd977", "*6bff9a", "*6bd0ff")


def console(frame: int, screen: str) -> Canvas:
    """A desk whose screen is the 24 by 14 pixels from (4, 3)."""
    c = Canvas(32, 32)
    c.rect(1, 29, 30, 3, SHADOW)
    c.panel(2, 1, 28, 18, LIGHT)
    c.rect(3, 2, 26, 16, INK)
    c.rect(4, 3, 24, 14, screen)
    c.panel(1, 19, 30, 6, SHINE)
    c.panel(3, 25, 26, 4, STEEL)
    c.rect(4, 20, 15, 3, DARK)
    for key in range(7):
        c.rect(5 + 2 * key, 21, 1, 1, "*a5d2f0")
    for key in range(3):
        is_lit = chance(key, frame // 2, int(screen[1:], 16)) < 0.7
        c.rect(21 + 3 * key, 21, 2, 2, KEYS[key] if is_lit else DARK)
    return c.outline()


def radar(frame: int) -> Canvas:
    c = console(frame, "*168052")
    for x, y, u, v in oval(5, 3, 14, 14):
        trail = (atan2(v, u) / tau - frame / 8) % 1
        level = 0.7 if hypot(u, v) > 0.86 else trail**3
        c.dot(x, y, ramp("*0f5c40 *25b366 *6bff9a *d8ffd0", level, x, y))
    c.stamp(8, 6, "b...... ....... ......b ....... ....... ..b....", b="*fff6b0")
    for row in range(4):
        c.rect(21, 5 + 3 * row, 2 + int(4 * chance(row, frame // 2)), 1, "*a8ffc0")
    return c


def scope(frame: int) -> Canvas:
    c = console(frame, "*2f9fe0")
    for x in range(7, 28, 4):
        c.rect(x, 3, 1, 14, "*52bcf2")
    for y in (5, 9, 13):
        c.rect(4, y, 24, 1, "*52bcf2")
    wave = [
        (4 + x, round(9.5 + 4 * sin(tau * (x / 12 - frame / 8)))) for x in range(24)
    ]
    for start, end in pairwise(wave):
        c.line(start, end, "*f0ffff")
    return c


def terminal(frame: int) -> Canvas:
    c = console(frame, "*ffbf4d")
    eyes = "kk......kk kk......kk kk......kk" if frame != 5 else ". . kk......kk"
    c.stamp(11, 6, eyes, k="*6b2f24")
    c.stamp(
        8,
        10,
        "pp............pp .....k....k..... ......kkkk......",
        k="*6b2f24",
        p="*ff7a55",
    )
    c.rect(4, 3 + 2 * frame % 14, 24, 1, "*ffffff40")
    return c


def chart(frame: int) -> Canvas:
    c = console(frame, "*7a45c9")
    for bar in range(7):
        height = round(6.5 + 4 * sin(tau * frame / 8 + bar * 1.1))
        c.rect(6 + 3 * bar, 16 - height, 2, height, "*ff8ad8")
        c.rect(6 + 3 * bar, 16 - height, 2, 1, "*ffffff")
    return c


def vendor(frame: int) -> Canvas:
    c = Canvas(28, 44)
    c.rect(0, 41, 28, 3, SHADOW)
    c.panel(1, 1, 26, 40, "c9456b")
    c.panel(1, 1, 26, 4, "e86f8a")
    c.rect(3, 7, 17, 25, INK)
    c.rect(4, 8, 15, 23, "*ffd6e6")
    for shelf in range(4):
        c.rect(4, 13 + 6 * shelf, 15, 1, "*b0568a")
        for slot in range(4):
            if chance(shelf, slot, 3) < 0.88:
                paint = ("*e8434f", "*f29a2e", "*2fb872", "*3d8ae8")[
                    (shelf + slot * 3) % 4
                ]
                c.rect(5 + 4 * slot - slot // 2, 9 + 6 * shelf, 2, 4, paint)
    c.rect(21, 8, 4, 3, "*6bff9a")
    for key in range(4):
        c.rect(22, 14 + 3 * key, 2, 2, "*fff6b0" if key == frame else "7d2a4d")
    c.rect(5, 34, 13, 4, INK)
    return c.outline()


def tank(frame: int) -> Canvas:
    c = Canvas(30, 50)
    c.disc(0, 43, 30, 7, SHADOW)
    for x in range(3, 27):
        for y in range(7, 40):
            level = 0.75 - abs(x - 14) / 22 + (y - 24) / 70
            c.dot(x, y, ramp("*0f5c66 *14907f *2fcf9a *96f5c0", level, x, y))
    for bubble in range(5):
        c.dot(5 + 5 * bubble, 8 + (bubble * 13 - 4 * frame) % 32, "*e0fff0")
    top = 14 + round(2 * sin(tau * frame / 8))
    for arm in range(4):
        for y in range(9):
            sway = round(sin(tau * frame / 8 - y * 0.7 + arm) * y / 7)
            c.dot(10 + 3 * arm + sway, top + 8 + y, "*ffc4ee")
    bell = """...wwwppp... .wwpppppppp. .wppppppppp. wppppppppppp
              pppkppppkppp pppkppppkppp pppppkkppppp .dddddddddd."""
    c.stamp(9, top, bell, w="*ffffff", p="*ffa3e0", d="*d962b8", k="*52205c")
    c.rect(5, 9, 1, 20, "*ffffff70")
    c.panel(4, 1, 22, 3, STEEL)
    c.panel(1, 3, 28, 5, LIGHT)
    c.panel(1, 39, 28, 8, LIGHT)
    c.rect(5, 42, 12, 2, DARK)
    c.rect(21, 42, 3, 2, KEYS[2 - frame // 4])
    return c.outline()


def rack(frame: int) -> Canvas:
    c = Canvas(20, 44)
    c.rect(0, 41, 20, 3, SHADOW)
    c.panel(1, 1, 18, 40, STEEL)
    c.panel(1, 1, 18, 4, LIGHT)
    for unit in range(7):
        c.panel(3, 6 + 5 * unit, 14, 4, DARK)
        c.rect(11, 8 + 5 * unit, 5, 1, INK)
        for led in range(3):
            if chance(unit, led, frame) < 0.65:
                c.dot(4 + 2 * led, 8 + 5 * unit, KEYS[int(chance(led, unit) * 4)])
    return c.outline()


def sofa(_: int) -> Canvas:
    c = Canvas(46, 24)
    c.rect(1, 20, 44, 4, SHADOW)
    for seat in range(3):
        c.panel(5 + 12 * seat, 1, 12, 11, "3f9c9c")
        c.dot(11 + 12 * seat, 5, "2a6b78")
        c.panel(5 + 12 * seat, 12, 12, 6, "5cc2b0")
    c.panel(4, 18, 38, 3, "2a6b78")
    c.panel(1, 8, 5, 13, "4aada6")
    c.panel(40, 8, 5, 13, "4aada6")
    c.panel(31, 6, 8, 8, "f2c45c")
    return c.outline()


def table(_: int) -> Canvas:
    c = Canvas(36, 18)
    c.disc(1, 11, 34, 7, SHADOW)
    c.rect(6, 9, 2, 6, STEEL)
    c.rect(28, 9, 2, 6, STEEL)
    c.disc(1, 2, 34, 11, "8a5440")
    c.disc(1, 1, 34, 10, "d9a06b")
    c.rect(12, 4, 7, 5, DARK)
    c.rect(13, 5, 5, 3, "*8ae0ff")
    return c.outline()


def planter(frame: int) -> Canvas:
    c = Canvas(40, 30)
    c.rect(0, 27, 40, 3, SHADOW)
    c.panel(1, 15, 38, 12, LIGHT)
    c.rect(3, 16, 34, 4, "4d3040")
    c.rect(5, 23, 30, 1, "*b86bff")
    for x, top, size, paints in (
        (3, 8, 10, "*8a3fd9 *c46bff *efb8ff"),
        (25, 5, 12, "*1f8fc9 *4fd0f0 *c0f8ff"),
        (11, 1, 15, "*c9358f *ff6bc4 *ffc4e8"),
        (21, 12, 7, "*8a3fd9 *c46bff *efb8ff"),
    ):
        c.rect(x + size // 2 - 1, top + 3, 2, 16 - top, "f0e4d8")
        for px, py, u, v in oval(x, top, size, size):
            if v < 0.1:
                is_spot = chance(px, py) < 0.14 and (px + frame) % 4 > 0
                paint = ramp(paints, 0.25 - 0.5 * v - 0.2 * u, px, py)
                c.dot(px, py, "*ffffff" if is_spot else paint)
    return c.outline()


def crate(_: int) -> Canvas:
    c = Canvas(20, 22)
    c.panel(1, 1, 18, 8, "c9a36b")
    c.panel(1, 9, 18, 12, "9c7350")
    for x in (4, 14):
        c.rect(x, 1, 2, 20, STEEL)
    c.rect(8, 12, 4, 4, INK)
    c.rect(9, 13, 2, 2, "*6bff9a")
    return c.outline()


def lava_lamp(frame: int) -> Canvas:
    c = Canvas(9, 18)
    glass = "..mmm.. ..ggg.. ..ggg.." + " .ggggg." * 4 + " ggggggg" * 4
    foot = " .ggggg. .mmmmm. ..mmm.. .mmmmm. mmmmmmm"
    c.stamp(1, 1, glass + foot, m=SHINE, g="*ff7a3d")
    c.disc(3, round(7 + 3 * sin(tau * frame / 8)), 3, 3, "*fff0a0")
    c.rect(3, 12, 3, 1, "*fff0a0")
    return c.outline()


def mug(frame: int) -> Canvas:
    c = Canvas(8, 12)
    c.stamp(
        1, 6, "wccw.. wwwwww wrrw.w wwwwww wwww..", w="f5f0e8", c="5c3424", r="e8434f"
    )
    c.outline()
    for y in range(5):
        c.dot(3 + round(sin(y + tau * frame / 4)), y, "ffffff70")
    return c


def flasks(frame: int) -> Canvas:
    c = Canvas(16, 11)
    rows = """..ww......... ..ss......ww. ..ss......ss. ..ss......ss. .sggs.....bb.
              .gggg.....bb. gggggg....bb. glgggg....bb. gggggg....bb."""
    c.stamp(1, 1, rows, w="d9a06b", s=SHINE, g="*9aff4d", l="*f0ffd0", b="*4fd0f0")
    c.dot(4, 8 - frame, "*f0ffd0")
    return c.outline()


def fern(_: int) -> Canvas:
    c = Canvas(20, 26)
    c.disc(4, 22, 12, 4, SHADOW)
    for leaf, (x, y) in enumerate(
        ((1, 9), (16, 8), (4, 3), (13, 2), (8, 1), (2, 14), (15, 13))
    ):
        paint = ("3f9c5c", "6bc96b")[leaf // 2 % 2]
        c.line((9, 17), ((x + 9) // 2, y + 2), paint, 2)
        c.line(((x + 9) // 2, y + 2), (x, y), paint, 3)
    c.panel(6, 18, 8, 6, "c96f4a")
    c.panel(5, 16, 10, 3, "e08f5c")
    return c.outline()


def toolbox(_: int) -> Canvas:
    c = Canvas(16, 12)
    c.stamp(5, 1, "ssssss s....s", s=SHINE)
    c.panel(1, 3, 14, 3, "5c9cf0")
    c.panel(1, 6, 14, 5, "3d6fd0")
    c.rect(7, 5, 2, 2, "*ffd977")
    return c.outline()


def steam(frame: int) -> Canvas:
    """Thin enough to dim the glow behind it without hiding it."""
    c = Canvas(22, 30)
    for puff in range(5):
        age = (puff + frame / 8) / 5
        size = round(8 + 8 * age)
        x = round(11 - size / 2 + 2 * sin(7 * age))
        c.disc(
            x,
            round(22 * (1 - age)),
            size,
            size - 2,
            f"e8e4f5{round(120 * (1 - age)):02x}",
        )
    return c


def hologram(frame: int) -> Canvas:
    c = Canvas(30, 44)
    for y in range(10, 41):
        half = round(13 - (y - 10) * 0.2)
        c.rect(15 - half, y, 2 * half, 1, f"*5a8cff{(y - 8) * (3 + y % 2):02x}")
    for x, y, u, v in oval(6, 1, 18, 18):
        turn = tau * frame / 8 + 2.4 * u / (1.3 - 0.3 * v * v)
        is_land = sin(turn + 2 * v) + cos(2 * turn - 4 * v) > 0.45
        is_rim = hypot(u, v) > 0.88
        c.dot(x, y, "*c8f0ff" if is_land or is_rim else "*4f86ffd0")
    for step in range(90):
        u, v = cos(tau * step / 90), sin(tau * step / 90)
        if v > 0 or abs(u) > 0.66:
            c.dot(round(14.5 + 14 * u), round(10 + 3 * v - 3 * u), "*ffffff")
    return c
