"""Those who move about, all facing right. Each function draws one frame of a walk."""

from math import cos, sin, tau

from .pixels import DARK, INK, LIGHT, SHADOW, SHINE, STEEL, Canvas

FRAMES = 8


def on_legs(frame: int, near: str, far: str, boots: str) -> tuple[Canvas, int]:
    """A shadow and two legs, and how far the body bobs down over them."""
    c = Canvas(22, 32)
    c.disc(3, 28, 16, 4, SHADOW)
    for phase, paint in ((0.5, far), (0.0, near)):
        turn = tau * (frame / FRAMES + phase)
        x, y = 9 + round(4 * sin(turn)), 28 - round(1.6 * max(cos(turn), 0))
        c.line((9, 22), (x, y), paint, 3)
        c.rect(x, y, 4, 2, boots)
    return c, int(frame % 4 in (2, 3))


def swing_arm(c: Canvas, frame: int, top: int, sleeve: str, hand: str) -> None:
    x = 9 - round(3 * sin(tau * frame / FRAMES))
    c.line((9, top), (x, top + 4), sleeve, 3)
    c.rect(x, top + 5, 3, 2, hand)


def engineer(frame: int) -> Canvas:
    c, bob = on_legs(frame, "f28a3d", "b85a30", DARK)
    c.panel(2, 13 + bob, 5, 9, LIGHT)
    c.rect(3, 15 + bob, 2, 3, "*6bff9a")
    c.panel(7, 14 + bob, 8, 9, "f28a3d")
    c.rect(7, 21 + bob, 8, 1, DARK)
    helmet = """
        ....wwwwww.... ..wwwwwwwwww.. .wwwwwwwwwwww. .wwwwkkkkkkkk.
        wwwwkvvvvvhhvk wwwwkvvvvvvhvk woowkvvvvvvvvk woowkuvvvvvvuk
        swwwkuuuuuuuuk sswwwkkkkkkkk. .sswwwwwwwwww. ..ssssssssss.."""
    glass = {"v": "*ffc44d", "u": "*f2862e", "h": "*fffbe0"}
    c.stamp(4, 2 + bob, helmet, w="f5f0e8", s="b0b0cc", o="f28a3d", k=INK, **glass)
    swing_arm(c, frame, 15 + bob, "ffb066", "f5f0e8")
    return c.outline()


def scientist(frame: int) -> Canvas:
    c, bob = on_legs(frame, "4d5fa8", DARK, "8a5440")
    c.panel(7, 14 + bob, 8, 8, "f5f0e8")
    c.rect(6, 21 + bob, 9, 3, "d8d8e8")
    head = """
        .hhh............ hhhhh.hhhhhh.... hhhdhhhlllhhhh.. .hddhhlhhhhhhhh.
        ...hhhhhhhhhhhh. ...hhhhhhfhhffh. ...hhhhfffffff.. ...hhhkkggkkggk.
        ...dhfffggffgg.. ...dhffffffffff. ....ddfpfffmff.. .....d.ffffff..."""
    hair = {"h": "d9553d", "d": "9c3538", "l": "ff8f5c"}
    face = {"f": "ffcfa8", "p": "ff9c8f", "m": "9c3538", "k": INK, "g": "*b8ffe0"}
    c.stamp(2, 2 + bob, head, **hair, **face)
    c.line((9, 16 + bob), (12, 19 + bob), "b8bcd8", 3)
    c.rect(15, 18 + bob, 2, 2, "ffcfa8")
    c.line((16, 19 + bob), (18, 15 + bob), "*6bff9a", 2)
    return c.outline()


def robot(frame: int) -> Canvas:
    c, bob = on_legs(frame, STEEL, DARK, LIGHT)
    c.rect(9, 13 + bob, 4, 2, DARK)
    c.panel(6, 15 + bob, 10, 8, "a88fd0")
    c.rect(13, 17 + bob, 2, 2, "*ff6b8f")
    c.panel(4, 4 + bob, 14, 10, "c4b0e8")
    c.rect(8, 6 + bob, 9, 6, INK)
    c.stamp(10, 7 + bob, "e...e e...e ..... .eee.", e="*ff9ce0")
    c.rect(5, 8 + bob, 2, 3, STEEL)
    c.rect(8, 2 + bob, 1, 2, LIGHT)
    c.rect(7, 1 + bob, 3, 1, "*ff6b6b" if frame < 4 else "9c3538")
    swing_arm(c, frame, 16 + bob, LIGHT, SHINE)
    return c.outline()


def cat(frame: int) -> Canvas:
    c = Canvas(24, 17)
    fur, dark = "6b6480", "484360"
    for hip, phase, paint in (
        (6, 0.5, dark),
        (14, 0, dark),
        (6, 0, fur),
        (14, 0.5, fur),
    ):
        x = hip + round(2 * sin(tau * (frame / FRAMES + phase)))
        c.line((hip, 11), (x, 15), paint, 2)
        c.rect(x, 15, 2, 1, "f5f0e8")
    c.disc(4, 7, 14, 6, fur)
    c.line((4, 8), (2, 5), fur, 2)
    c.line((2, 5), (2 + round(sin(tau * frame / FRAMES)), 1), fur, 2)
    head = "f.....f ff...ff fffffff ffeffef ffeffef fffwpww .ffwww."
    c.stamp(15, 2, head, f=fur, e="*b8ff5c", w="f5f0e8", p="ff9c8f")
    return c.outline()


def sweeper(frame: int) -> Canvas:
    c = Canvas(20, 15)
    c.disc(2, 4, 16, 14, "8fd0c4")
    for x in range(20):
        for y in range(11, 15):
            c.erase(x, y)
    c.panel(1, 10, 18, 2, SHINE)
    for x in range(2, 18):
        c.rect(x, 12, 1, 2, "e8c04a" if (x + frame) % 3 else DARK)
    c.rect(10, 6, 6, 3, INK)
    c.stamp(11, 7, "e..e", e="*6bf0ff")
    c.rect(7, 1, 3, 3, "*5a8cff" if frame % 4 < 2 else "*cfe6ff")
    return c.outline()


def drone(frame: int) -> Canvas:
    c = Canvas(18, 15)
    top = 1 + round(0.5 + 0.6 * sin(tau * frame / FRAMES))
    c.rect(8, top, 2, 3, STEEL)
    c.disc(4, top + 2, 10, 9, LIGHT)
    c.disc(4, top + 2, 9, 7, SHINE)
    c.disc(8, top + 4, 6, 5, INK)
    c.stamp(10, top + 5, "we ee ee", w="*ffffff", e="*ff5c6b")
    c.outline()
    reach = 8 if frame % 2 else 5
    c.rect(9 - reach, top - 1, 2 * reach, 1, "d2dcf0a0")
    return c
