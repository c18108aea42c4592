"""What stands in the chapel. The lights in the scene's shaders are placed to match."""

import math

from art.common.geometry import BACK, RIGHT, UP, Color, Part, Plane, Vec, circle, steps
from art.common.noise import random

from . import textures

PLINTH = Vec(-1.85, 0, -1.5)
CANDLE_STANDS = [Vec(-1.9, 0.3, -6.1), Vec(3.9, 0.3, -5.9)]
PROJECTORS = [Vec(-2.7, 0.55, -2.8), Vec(-0.4, 0.55, -0.2)]


class Furniture:
    def __init__(self, stone: Part, paving: Part) -> None:
        self.stone, self.paving = stone, paving
        self.brass = Part("brass", (0.85, 0.58, 0.22, 1), roughness=0.38, metallic=0.8)
        self.oak = Part("oak", (0.17, 0.075, 0.03, 1), roughness=0.45)
        self.wax = Part("wax", (0.9, 0.7, 0.42, 1), glow=0.35)
        self.flame = Part("flame", (1, 0.48, 0.12, 1), glow=30)
        self.velvet = Part("velvet", (0.3, 0.015, 0.025, 1))
        self.iron = Part(
            "grille", (0.05, 0.04, 0.035, 1), 0.5, 0, "MASK", texture=textures.grille()
        )
        self.leaves = Part(
            "palm", alpha_mode="MASK", roughness=0.5, texture=textures.frond()
        )
        self.panes = Part("panes", alpha_mode="BLEND", roughness=0.3)

    def candle(self, base: Vec, height: float) -> None:
        self.wax.lathe(base, [(0.025, 0), (0.025, height)], 4)
        self.flame.lathe(
            base + UP * height, [(0.002, 0), (0.019, 0.03), (0.001, 0.1)], 4
        )

    def altar(self) -> None:
        self.paving.box(Vec(0, 0, -6.0), Vec(10, 0.15, 2.4))
        self.paving.box(Vec(0, 0.15, -6.2), Vec(10, 0.15, 2.0))
        self.stone.box(Vec(0, 0.3, -6.45), Vec(2.0, 0.8, 0.7))
        self.stone.box(Vec(0, 1.1, -6.45), Vec(2.3, 0.12, 0.9))
        self.velvet.box(Vec(0, 0.5, -6.45), Vec(0.8, 0.73, 0.93))
        for x in (-0.95, -0.65, 0.65, 0.95):
            self.brass.lathe(
                Vec(x, 1.22, -6.3), [(0.07, 0), (0.015, 0.05), (0.04, 0.16)], 5
            )
            self.candle(Vec(x, 1.38, -6.3), 0.2)

    def candle_stand(self, base: Vec) -> None:
        stem = [
            (0.22, 0),
            (0.03, 0.14),
            (0.02, 0.6),
            (0.05, 0.66),
            (0.02, 0.72),
            (0.02, 1.1),
        ]
        self.brass.lathe(base, [*stem, (0.3, 1.2)], 6)
        for index, (x, z) in enumerate([(0.0, 0.0), *circle((0, 0), 0.22, 5)[1:]]):
            self.candle(base + Vec(x, 1.15, z), 0.18 + 0.25 * random("candle", index))

    def screen(self, start: float, end: float) -> None:
        """A grille on a dwarf wall."""
        plane = Plane(Vec(0, 0, -4.5), RIGHT)
        self.stone.box(plane.at(((start + end) / 2, 0)), Vec(end - start, 0.4, 0.2))
        corners = [(start, 0.4), (end, 0.4), (end, 1.2), (start, 1.2)]
        uvs = [((x - start) / 0.4, y / 0.4) for x, y in corners]
        self.iron.polygon([plane.at(corner) for corner in corners], uvs)
        self.brass.rod(plane.at(corners[2]), plane.at(corners[3]), 0.03)
        for x in (start, end):
            post = [(0.03, 0), (0.03, 1.24), (0.06, 1.3), (0.002, 1.4)]
            self.brass.lathe(plane.at((x, 0)), post, 5)

    def hidden_pane(self) -> None:
        """It leans on a dwarf wall that keeps the sun off its lower half."""
        foot, top = Vec(2.9, 0, -4.2), Vec(2.9, 0.8, -4.45)
        corners = [foot, foot + RIGHT * 0.6, top + RIGHT * 0.6, top]
        self.panes.polygon(corners, color=(0.1, 0.8, 0.5, 0.8))

    def roundels(self, center: Vec) -> None:
        """Three overlapping panes that hang from a bracket."""
        colors: list[Color] = [
            (0.01, 0.7, 1, 0.99),
            (1, 0.02, 0.7, 0.99),
            (1, 0.85, 0.01, 0.99),
        ]
        hook = center + UP * 0.66
        self.oak.rod(hook + RIGHT * 0.1, Vec(-5, hook.y, hook.z), 0.03)
        self.oak.rod(hook - RIGHT * 1.1, Vec(-5, hook.y - 0.7, hook.z), 0.025)
        for index, color in enumerate(colors):
            angle = math.tau * (index / 3 + 0.25)
            offset = Vec(0.17 * math.cos(angle), 0.17 * math.sin(angle), 0.08 * index)
            plane = Plane(center + offset, RIGHT)
            rim = circle((0, 0), 0.28, 20)
            self.panes.polygon([plane.at(point) for point in rim[1:]], color=color)
            self.brass.moulding(plane, rim, 0.008)
            self.brass.rod(plane.at((0, 0.28)), hook, 0.006)

    def palm(self, base: Vec) -> None:
        urn = [
            (0.2, 0),
            (0.1, 0.12),
            (0.28, 0.35),
            (0.24, 0.55),
            (0.3, 0.62),
            (0.01, 0.58),
        ]
        self.stone.lathe(base, urn, 10)
        for index in range(14):
            out = RIGHT * math.cos(2.4 * index) + BACK * math.sin(2.4 * index)
            spread, side = 0.3 + 0.05 * index, out.cross(UP) * 0.2
            spine = [
                base
                + out * (spread * t**1.4)
                + UP * (0.55 + (2.2 - 1.9 * spread * t) * t * 0.8)
                for t in steps(4)
            ]
            leaf = self.leaves.sheet([[point - side, point + side] for point in spine])
            for at, vertex in enumerate(leaf):
                vertex.uv = (at % 2, 0.01 + 0.98 * (at // 2) / 4)

    def bench(self, base: Vec) -> None:
        self.oak.box(base + UP * 0.4, Vec(1.9, 0.06, 0.42))
        self.oak.box(base + Vec(0, 0.58, 0.2), Vec(1.9, 0.28, 0.05))
        for x in (-0.95, 0.95):
            self.oak.box(base + RIGHT * x, Vec(0.07, 0.6, 0.48))
            self.oak.box(base + Vec(x, 0.6, 0.19), Vec(0.07, 0.34, 0.1))

    def plinth(self) -> None:
        self.stone.box(PLINTH, Vec(0.8, 0.1, 0.8))
        self.stone.box(PLINTH + UP * 0.1, Vec(0.6, 0.32, 0.6))
        self.stone.box(PLINTH + UP * 0.42, Vec(0.74, 0.08, 0.74))

    def lamp_stand(self, lens: Vec) -> None:
        """It ends below the lens, so that it is in no beam."""
        profile = [
            (0.14, 0),
            (0.02, 0.06),
            (0.02, lens.y - 0.16),
            (0.07, lens.y - 0.08),
        ]
        self.brass.lathe(Vec(lens.x, 0, lens.z), profile, 8)
        self.flame.lathe(lens, [(0.002, -0.08), (0.025, -0.04), (0.002, 0)], 6)


def build(stone: Part, paving: Part) -> list[Part]:
    f = Furniture(stone, paving)
    f.altar()
    f.plinth()
    f.screen(-4.6, -1.8)
    f.screen(1.8, 4.6)
    f.hidden_pane()
    f.roundels(Vec(-3.15, 1.7, -4.8))
    f.palm(Vec(3.5, 0, -2.9))
    for base in CANDLE_STANDS:
        f.candle_stand(base)
    for lens in PROJECTORS:
        f.lamp_stand(lens)
    for z in (4.2, 5.4, 6.6):
        for x in (-3.3, 3.3):
            f.bench(Vec(x, 0, z))
    return [f.brass, f.oak, f.wax, f.flame, f.velvet, f.iron, f.leaves, f.panes]
