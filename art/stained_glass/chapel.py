"""The building: a vaulted nave of five bays, with the great window toward -Z."""

import math
from itertools import pairwise

from art.common.geometry import (
    BACK,
    RIGHT,
    UP,
    Arch,
    Pair,
    Part,
    Plane,
    Vec,
    circle,
    polar,
    steps,
)

from . import furniture, textures, window

HALF_WIDTH, EAST, BAY, BAYS, THICKNESS = 5.0, -7.0, 3.2, 5, 0.3
WEST = EAST + BAY * BAYS
VAULT = Arch(0, HALF_WIDTH, 0, 6.2, 5.2)
EAVES = 11.6


def pierced(part: Part, plane: Plane, ends: Pair, hole: Arch, out: float) -> None:
    """One face of a wall, around an opening."""
    head = hole.head(6)
    left, right = head[0][0], head[-1][0]
    faces: list[list[Pair]] = [
        [(start, -0.2), (end, -0.2), (end, top), (start, top)]
        for start, end, top in [
            (ends[0], left, EAVES),
            (right, ends[1], EAVES),
            (left, right, hole.sill),
        ]
    ]
    faces += [[a, b, (b[0], EAVES), (a[0], EAVES)] for a, b in pairwise(head)]
    for face in faces:
        part.polygon([plane.at(point, out) for point in face])


class Chapel:
    def __init__(self) -> None:
        self.wall = Part(
            "ashlar",
            texture=textures.ashlar(),
            normal_map=textures.ashlar_normals(),
            period=2.6,
        )
        self.trim = Part("dressed stone", (0.56, 0.51, 0.42, 1), roughness=0.7)
        self.floor = Part(
            "paving", texture=textures.paving(), roughness=0.75, period=3.0
        )
        self.glass = Part("great window", alpha_mode="BLEND", roughness=0.4)
        self.glass.texture = window.glass(window.OPENING, window.great)
        self.grisaille = Part("grisaille", alpha_mode="BLEND", roughness=0.4)
        self.grisaille.texture = window.glass(window.FLANK, window.grisaille)

    def window_wall(self, plane: Plane, ends: Pair, hole: Arch) -> None:
        """The opening is splayed, so that the sun comes in at a slant."""
        inner = hole.widened(0.28)
        pierced(self.wall, plane, ends, inner, 0)
        pierced(self.wall, plane, ends, hole, -THICKNESS)
        rims = list(zip(inner.outline(6), hole.outline(6), strict=True))
        for (a, b), (c, d) in pairwise([*rims, rims[0]]):
            self.trim.polygon(
                [
                    plane.at(a),
                    plane.at(c),
                    plane.at(d, -THICKNESS),
                    plane.at(b, -THICKNESS),
                ]
            )
        self.trim.moulding(plane, inner.outline(6), 0.08)

    def glaze(self, plane: Plane, hole: Arch, pattern: Arch) -> None:
        corners = [plane.at(point, -THICKNESS) for point in hole.outline(6)]
        self.glass.polygon(
            corners, [window.uv(window.OPENING, point) for point in pattern.outline(6)]
        )

    def arcade(self, plane: Plane, middles: list[float], spring: float) -> None:
        """Blind arches along the foot of a wall."""
        for middle in middles:
            self.trim.moulding(
                plane, Arch(middle, 0.4, 0, spring, 0.55).outline(3), 0.06
            )

    def flanks(self) -> None:
        """Beside the great window: a blind arch, and a pale light that shines on the plinth."""
        plane = Plane(Vec(3.7, 0, EAST), RIGHT)
        self.wall.box(
            plane.at((0.35, -0.2), -THICKNESS / 2), Vec(2.5, EAVES + 0.2, THICKNESS)
        )
        self.trim.moulding(plane, window.FLANK.widened(0.28).outline(6), 0.08)
        plane = Plane(Vec(-3.7, 0, EAST), RIGHT)
        self.window_wall(plane, (-1.6, 0.9), window.FLANK)
        outline = window.FLANK.outline(6)
        corners = [plane.at(point, -THICKNESS) for point in outline]
        self.grisaille.polygon(
            corners, [window.uv(window.FLANK, point) for point in outline]
        )

    def east_end(self) -> None:
        plane = Plane(Vec(0, 0, EAST), RIGHT)
        self.window_wall(plane, (-2.8, 2.8), window.OPENING)
        self.flanks()
        self.glaze(plane, window.OPENING, window.OPENING)
        center = window.ROSE_CENTER
        bars = [(lancet.outline(4), 0.085) for lancet in window.LANCETS]
        bars.append((circle(center, window.ROSE_RADIUS, 36), 0.1))
        bars.append((circle(center, window.HEART_RADIUS, 16), 0.045))
        half = math.pi / window.PETALS
        for index in range(window.PETALS):
            axis = (2 * index + 1) * half
            tip, size = (
                polar(center, window.PETAL_RADIUS, axis),
                window.PETAL_RADIUS * half,
            )
            cap = [
                polar(tip, size, axis + (math.pi + 2 * half) * (t - 0.5))
                for t in steps(5)
            ]
            bars.append(
                ([polar(center, window.HEART_RADIUS, axis - half), *cap], 0.045)
            )
        for path, radius in bars:
            self.trim.moulding(plane, path, radius, 0.6 * radius - THICKNESS)

    def bay(self, side: int, index: int) -> None:
        plane = Plane(
            Vec(side * HALF_WIDTH, 0, EAST + (index + 0.5) * BAY), BACK * side
        )
        hole = Arch(0, 0.55, 3.75, 5.35, 0.75)
        self.window_wall(plane, (-BAY / 2, BAY / 2), hole)
        self.glaze(plane, hole, window.LANCETS[(index + side + 1) % 4])
        self.trim.moulding(plane, [(-BAY / 2, 3.3), (BAY / 2, 3.3)], 0.09)
        self.trim.box(plane.origin, Vec(0.5, 0.35, BAY))
        # A projector plays on the one bare wall.
        if (side, index) != (1, 2):
            self.arcade(plane, [-0.8, 0, 0.8], 2.1)

    def pier(self, side: int, z: float) -> None:
        base = Vec(side * (HALF_WIDTH - 0.12), 0, z)
        shaft = [
            (0.34, 0.5),
            (0.22, 0.7),
            (0.22, 0.9),
            (0.22, 4.4),
            (0.22, 4.6),
            (0.4, 5.0),
        ]
        self.trim.lathe(base, shaft, 8)
        self.trim.box(base, Vec(0.76, 0.5, 0.9))
        self.trim.box(base + UP * 5.0, Vec(0.84, 0.16, 0.9))
        for offset in (-0.3, 0.3):
            slim = [(0.09, 0.5), (0.09, 5.0)]
            self.trim.lathe(base + Vec(side * 0.04, 0, offset), slim, 5)

    def vault(self) -> None:
        head = VAULT.head(6)
        # Each web arches between its ribs, which leaves the windows clear.
        for index in range(BAYS):
            lunette = Arch(EAST + (index + 0.5) * BAY, BAY / 2, 0, 5.2, 3.2).head(3)
            self.wall.sheet(
                [[Vec(x, max(y, top), z) for z, top in lunette] for x, y in head]
            )
        rib = [(x * 0.975, y - 0.1) for x, y in [(-5, 5.2), *head, (5, 5.2)]]
        for index in range(BAYS + 1):
            z = EAST + index * BAY
            self.trim.moulding(Plane(Vec(0, 0, z), RIGHT), rib, 0.24)
            for way in (-1, 1) if index < BAYS else ():
                path = [Vec(x, y, z + BAY * (0.5 + way * x / 10)) for x, y in rib]
                self.trim.tube(path, [0.12] * len(path), BACK, 4)

    def shell(self) -> None:
        """The floor, the west wall, the corner buttresses and the roof."""
        x, east, west = HALF_WIDTH + THICKNESS, EAST - THICKNESS, WEST + THICKNESS
        self.floor.polygon(
            [Vec(-x, 0, west), Vec(x, 0, west), Vec(x, 0, east), Vec(-x, 0, east)]
        )
        self.wall.box(
            Vec(0, -0.2, WEST + THICKNESS / 2), Vec(2 * x, EAVES + 0.2, THICKNESS)
        )
        self.arcade(
            Plane(Vec(0, 0, WEST), RIGHT * -1), [0.8 * i for i in range(-5, 6)], 2.1
        )
        for corner in (
            Vec(side * x, -0.2, z) for side in (-1, 1) for z in (east, west)
        ):
            self.wall.box(corner, Vec(0.58, EAVES + 0.2, 0.58))
        gable = [Vec(-x, EAVES), Vec(0, EAVES + 4), Vec(x, EAVES)]
        for z in (east, west):
            self.wall.polygon([corner + BACK * z for corner in gable])
        for a, b in pairwise(gable):
            self.trim.polygon(
                [a + BACK * east, a + BACK * west, b + BACK * west, b + BACK * east]
            )


def build() -> list[Part]:
    chapel = Chapel()
    chapel.east_end()
    for side in (-1, 1):
        for index in range(BAYS):
            chapel.bay(side, index)
        for index in range(BAYS + 1):
            chapel.pier(side, EAST + index * BAY)
    chapel.vault()
    chapel.shell()
    building = [chapel.trim, chapel.floor, chapel.wall, chapel.glass, chapel.grisaille]
    return furniture.build(chapel.trim, chapel.floor) + building
