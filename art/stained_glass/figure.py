"""A dancer in a sheer gown, with wings of silk on two wands. She faces +Z."""

import math
from collections.abc import Callable, Sequence

from art.common.geometry import (
    BACK,
    UP,
    Color,
    Part,
    Vec,
    Vertex,
    gradient,
    paint,
    steps,
)
from art.common.glb import Joint, Quaternion, Skeleton
from art.common.noise import ramp

ROOT, CHEST, HEM = 0, 1, 2
ARMS, HANDS = {-1: 3, 1: 4}, {-1: 5, 1: 6}
SHOULDER, ELBOW, WRIST = Vec(0.16, 1.41), Vec(0.42, 1.44), Vec(0.65, 1.58)
WAND_TIP = Vec(1.12, 1.92)
SILK: list[Color] = [
    (1, 0.6, 0.12, 0.75),
    (1, 0.12, 0.05, 0.85),
    (0.55, 0.03, 0.5, 0.9),
]


def mirrored(point: Vec, side: int) -> Vec:
    return Vec(point.x * side, point.y, point.z)


def bind(
    vertices: Sequence[Vertex], weights: Callable[[Vec], dict[int, float]]
) -> None:
    for vertex in vertices:
        vertex.weights = weights(vertex.position)


def on_trunk(point: Vec) -> dict[int, float]:
    chest = ramp(point.y, 0.95, 1.3)
    return {ROOT: 1 - chest, CHEST: chest}


def on_arm(point: Vec) -> dict[int, float]:
    side, hand = (1 if point.x > 0 else -1), ramp(abs(point.x), 0.34, 0.5)
    return {ARMS[side]: 1 - hand, HANDS[side]: hand}


def on_skirt(point: Vec) -> dict[int, float]:
    hem = ramp(point.y, 1.0, 0.1)
    return {ROOT: 1 - hem, HEM: hem}


def body() -> Part:
    part = Part("alabaster", (0.5, 0.42, 0.35, 1), roughness=0.45)
    trunk = [
        (0.08, 0.82),
        (0.16, 0.93),
        (0.105, 1.1),
        (0.15, 1.3),
        (0.16, 1.41),
        (0.045, 1.47),
    ]
    vertices = part.lathe(Vec(), [*trunk, (0.038, 1.57)], 10)
    for vertex in vertices:
        x, y, z = vertex.position.xyz()
        vertex.position = Vec(x, y, z * 0.72)
    for center, width, height in [
        (Vec(0, 1.64, 0.01), 0.082, 0.11),
        (Vec(0, 1.73, -0.07), 0.05, 0.05),
    ]:
        angles = [0.05 + 3.04 * t for t in steps(6)]
        part.lathe(
            center, [(width * math.sin(a), -height * math.cos(a)) for a in angles], 8
        )
    for side in (-1, 1):
        leg = [
            Vec(0.04, 0, 0.05),
            Vec(0.04, 0.12),
            Vec(0.055, 0.36),
            Vec(0.06, 0.5, 0.02),
            Vec(0.08, 0.92),
        ]
        part.tube(
            [mirrored(p, side) for p in leg],
            [0.03, 0.026, 0.052, 0.044, 0.085],
            BACK,
            6,
        )
    bind(part.vertices, on_trunk)
    for side in (-1, 1):
        arm = [
            Vec(0.1, 1.39),
            Vec(0.2, 1.41),
            ELBOW,
            WRIST,
            Vec(0.7, 1.615),
            Vec(0.75, 1.65),
            WAND_TIP,
        ]
        radii = [0.05, 0.045, 0.032, 0.02, 0.028, 0.008, 0.006]
        bind(part.tube([mirrored(p, side) for p in arm], radii, BACK, 6), on_arm)
    return part


def skirt(silk: Part) -> None:
    def point(around: float, down: float) -> Vec:
        angle = math.tau * around
        radius = 0.115 + (0.44 + 0.06 * math.sin(9 * angle)) * down**0.85
        height = 1.1 - down * (0.98 + 0.04 * math.sin(3 * angle))
        return Vec(radius * math.cos(angle), height, -0.85 * radius * math.sin(angle))

    vertices = silk.sheet([[point(a, 1 - up) for a in steps(36)] for up in steps(4)])
    bind(vertices, on_skirt)
    paint(vertices, lambda p: gradient(SILK, 0.8 - 0.7 * p.y))


def wing(silk: Part, side: int) -> None:
    """A pleated fan from the shoulder blade: its top edge follows the arm."""
    root = Vec(0.08, 1.38, -0.07)

    def point(down: float, out: float) -> Vec:
        angle = 0.48 - 1.85 * down
        reach = out * (1.17 + 0.1 * down + 0.035 * math.cos(down * math.tau * 6))
        pleat = 0.06 * math.sin(down * math.tau * 6) - 0.3 * math.sin(down * 2.2) * out
        sag = UP * (-0.09 * math.sin(math.pi * out) * (1 - down))
        fan = Vec(
            reach * math.cos(angle), reach * math.sin(angle), (pleat + 0.07) * out
        )
        return mirrored(root + fan + sag, side)

    grid = [[(down, 0.04 + 0.96 * t) for t in steps(4)] for down in steps(24)]
    vertices = silk.sheet([[point(*at) for at in row] for row in grid])
    for vertex, (down, out) in zip(
        vertices, (at for row in grid for at in row), strict=True
    ):
        held = {
            joint: (1 - down) * share
            for joint, share in on_arm(vertex.position).items()
        }
        vertex.weights = held | {HEM: down * out, CHEST: down * (1 - out)}
        vertex.color = gradient(SILK, out)


def build() -> list[Part]:
    silk = Part("silk", alpha_mode="BLEND", roughness=0.55)
    skirt(silk)
    for side in (-1, 1):
        wing(silk, side)
    return [body(), silk]


def sway(yaw: float, roll: float, lag: float, lean: float = 0) -> list[Quaternion]:
    """One swing about Y, and two about Z around `lean`. Angles are in radians."""
    turns = []
    for t in steps(32):
        y = 0.5 * yaw * math.sin(math.tau * t - lag)
        z = 0.5 * (lean + roll * math.cos(2 * math.tau * t - lag))
        sy, cy, sz, cz = math.sin(y), math.cos(y), math.sin(z), math.cos(z)
        turns.append((sy * sz, sy * cz, cy * sz, cy * cz))
    return turns


def skeleton() -> Skeleton:
    joints = [
        Joint("root", None, Vec(), sway(0.4, 0, 0)),
        Joint("chest", ROOT, Vec(0, 1.05), sway(0.25, 0.13, -0.4)),
        Joint("hem", ROOT, Vec(0, 1.0), sway(0.4, 0.1, 1.8)),
    ]
    for side in (-1, 1):
        turns = sway(0.15, 0.26, 0.4, 0.1 * side)
        joints.append(Joint(f"arm {side:+}", CHEST, mirrored(SHOULDER, side), turns))
    for side in (-1, 1):
        turns = sway(0.1, 0.16, 1.2)
        joints.append(Joint(f"hand {side:+}", ARMS[side], mirrored(ELBOW, side), turns))
    return Skeleton("Dance", 12, joints)
