"""The knight's shape and poses. Y is up and Z is forward, in about metres."""

from collections.abc import Callable
from dataclasses import dataclass
from math import cos, pi, sin, tau

from . import skin
from .directions import Vec

Joint = Callable[[Vec], Vec]


@dataclass
class Ring:
    """An ellipse around a joint's Y axis. One with no width is a single vertex."""

    joint: Joint
    height: float
    width: float = 0
    depth: float = 0
    forward: float = 0


@dataclass
class Part:
    """A tube through rings, from the top down."""

    painter: skin.Painter
    sides: int
    rings: list[Ring]


def joint(
    parent: Joint, at: Vec, pitch: float = 0, yaw: float = 0, roll: float = 0
) -> Joint:
    """Turns about X, Z and Y in that order, in radians, and moves to `at`."""

    def place(point: Vec) -> Vec:
        x, y, z = point
        y, z = y * cos(pitch) - z * sin(pitch), y * sin(pitch) + z * cos(pitch)
        x, y = x * cos(roll) - y * sin(roll), x * sin(roll) + y * cos(roll)
        z, x = z * cos(yaw) - x * sin(yaw), z * sin(yaw) + x * cos(yaw)
        return parent((x + at[0], y + at[1], z + at[2]))

    return place


def lathe(
    painter: skin.Painter, sides: int, on: Joint, *rings: tuple[float, ...]
) -> Part:
    return Part(painter, sides, [Ring(on, *ring) for ring in rings])


def head(body: Joint, phase: float, effort: float) -> list[Part]:
    neck = joint(body, (0, 0.54, 0.02), -0.06, -0.12 * effort * sin(phase))
    dome = (0.58,), (0.54, 0.15, 0.15), (0.44, 0.27, 0.27), (0.3, 0.32, 0.32)
    jaw = (0.14, 0.315, 0.335, 0.015), (0, 0.25, 0.27, 0.02), (0,)
    rings = []
    stem = joint(neck, (0, 0.54, 0), -0.05)
    for width, depth, length in (
        (4, 4, 10),
        (6, 9, 15),
        (10, 13, 19),
        (9, 12, 19),
        (6, 7, 16),
    ):
        rings.append(Ring(stem, 0, width / 100, depth / 100))
        stem = joint(
            stem, (0, length / 100, 0), -0.66 + 0.07 * sin(2 * phase - len(rings))
        )
    # This tube runs from its root up, so its rings are mirrored to keep its faces outward.
    rings = [Ring(each.joint, 0, -each.width, each.depth) for each in rings]
    return [
        lathe(skin.helmet, 12, neck, *dome, *jaw),
        Part(skin.plume, 5, [*rings, Ring(stem, 0)]),
    ]


def arm(body: Joint, side: int, swing: float) -> list[Part]:
    shoulder = joint(body, (0.31 * side, 0.42, 0), 0.1 + 0.5 * swing, 0, 0.3 * side)
    elbow = joint(shoulder, (0, -0.22, 0), -1.05 + 0.2 * swing)
    bend = joint(shoulder, (0, -0.22, 0), -0.5)
    sleeve = [Ring(shoulder, 0, 0.08, 0.08), Ring(bend, 0, 0.07, 0.07)]
    glove = [
        Ring(elbow, -0.15, 0.095, 0.095),
        Ring(elbow, -0.27, 0.09, 0.1),
        Ring(elbow, -0.33),
    ]
    pad = joint(body, (0.32 * side, 0.43, 0), 0.15 * swing, 0, -0.55 * side)
    dome = (0.13,), (0.1, 0.1, 0.1), (0.02, 0.16, 0.16), (-0.07, 0.17, 0.17), (-0.04,)
    parts = [Part(skin.arm, 5, sleeve + glove), lathe(skin.pauldron, 7, pad, *dome)]
    if side > 0:
        strap = joint(elbow, (0.12, -0.17, 0), 0, 0, -pi / 2 - 0.45)
        disc = (
            (0.11,),
            (0.06, 0.08, 0.08),
            (0.03, 0.24, 0.24),
            (-0.01, 0.29, 0.29),
            (0,),
        )
        return [*parts, lathe(skin.shield, 8, strap, *disc)]
    grip = joint(elbow, (0, -0.24, 0), 1.55, -0.45)
    cross = joint(grip, (0, 0.12, 0), pi / 2)
    edge = (0.78,), (0.64, 0.022, 0.07), (0.12, 0.022, 0.055)
    bar = (0.17,), (0.12, 0.04, 0.04), (-0.12, 0.04, 0.04), (-0.17,)
    return [
        *parts,
        lathe(skin.blade, 4, grip, *edge),
        lathe(skin.guard, 4, cross, *bar),
    ]


def leg(hips: Joint, side: int, phase: float, effort: float) -> list[Part]:
    lift = effort * max(cos(phase + 0.4), 0)
    thigh, bend = -0.55 * effort * sin(phase) - 0.08 - 0.35 * lift, 0.16 + 1.0 * lift
    hip = joint(hips, (0.14 * side, 0, 0), thigh, 0.1 * side)
    cap = joint(hip, (0, -0.27, 0), bend / 2)
    knee = joint(hip, (0, -0.27, 0), bend)
    foot = joint(knee, (0, -0.27, 0), pi / 2 - thigh - bend + 0.6 * lift)
    rings = [
        Ring(hip, 0, 0.12, 0.12),
        Ring(cap, 0, 0.1, 0.11),
        Ring(knee, -0.24, 0.08, 0.085),
    ]
    shoe = (
        (0.25, 0, 0, 0.04),
        (0.18, 0.1, 0.06, 0.025),
        (0.04, 0.115, 0.09),
        (-0.1, 0.09, 0.09),
    )
    return [Part(skin.leg, 6, rings), lathe(skin.boot, 6, foot, *shoe, (-0.13,))]


def cape(body: Joint, phase: float, effort: float) -> Part:
    rings = []
    fold = joint(body, (0, 0.54, -0.17), 0.42)
    for width in (0.17, 0.27, 0.33, 0.38):
        rings.append(Ring(fold, 0, width, 0.06))
        last, wave = fold, sin(2 * phase - 1.3 * len(rings))
        fold = joint(fold, (0, -0.26, 0), -0.13 + effort * (0.13 + 0.14 * wave))
    return Part(skin.cape, 6, [*rings, Ring(last, 0.02)])


def pose(turn: float, effort: float) -> list[Part]:
    """The knight at `turn` of a cycle, walking if `effort` is 1 and standing if it is 0."""
    phase = tau * turn
    stride = effort * sin(phase)
    hips = joint(lambda point: point, (0, 0, 0), 0, -0.08 * stride)
    breath = 0.012 * (1 - effort) * sin(phase)
    body = joint(
        hips, (0, breath, 0), 0.06 * effort, 0.22 * stride, 0.04 * effort * cos(phase)
    )
    chest = (0.6,), (0.55, 0.2, 0.17), (0.41, 0.3, 0.24), (0.22, 0.29, 0.25)
    skirt = (0.09, 0.25, 0.21), (-0.13, 0.33, 0.29), (-0.05,)
    parts = [lathe(skin.torso, 10, body, *chest, *skirt), cape(body, phase, effort)]
    parts += head(body, phase, effort)
    for side in (1, -1):
        parts += arm(body, side, 0.8 * side * stride + 3 * breath)
        parts += leg(hips, side, phase + (side < 0) * pi, effort)
    return parts
