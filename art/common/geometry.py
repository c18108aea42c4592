"""Surfaces made of quads. Lengths are in metres, and Y is up."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

Pair = tuple[float, float]
Color = tuple[float, float, float, float]
WHITE: Color = (1, 1, 1, 1)


@dataclass(frozen=True)
class Vec:
    x: float = 0
    y: float = 0
    z: float = 0

    def __add__(self, other: Vec) -> Vec:
        return Vec(self.x + other.x, self.y + other.y, self.z + other.z)

    def __sub__(self, other: Vec) -> Vec:
        return self + other * -1

    def __mul__(self, factor: float) -> Vec:
        return Vec(self.x * factor, self.y * factor, self.z * factor)

    def cross(self, o: Vec) -> Vec:
        x, y, z = self.xyz()
        return Vec(y * o.z - z * o.y, z * o.x - x * o.z, x * o.y - y * o.x)

    def length(self) -> float:
        return math.hypot(*self.xyz())

    def unit(self) -> Vec:
        return self * (1 / self.length()) if self.length() > 1e-12 else UP

    def xyz(self) -> tuple[float, float, float]:
        return (self.x, self.y, self.z)


RIGHT, UP, BACK = Vec(1, 0, 0), Vec(0, 1, 0), Vec(0, 0, 1)


@dataclass(frozen=True)
class Plane:
    """An upright plane: `along` runs to its right, and `out` toward whoever faces it."""

    origin: Vec
    along: Vec

    @property
    def out(self) -> Vec:
        return self.along.cross(UP)

    def at(self, point: Pair, out: float = 0) -> Vec:
        return self.origin + self.along * point[0] + UP * point[1] + self.out * out


@dataclass
class Vertex:
    position: Vec
    normal: Vec
    uv: Pair
    color: Color = WHITE
    weights: dict[int, float] = field(default_factory=dict)


@dataclass
class Part:
    """The triangles of one glTF material. Its textures repeat every `period`."""

    name: str
    color: Color = WHITE
    roughness: float = 0.8
    metallic: float = 0
    alpha_mode: str = "OPAQUE"
    glow: float = 0
    texture: bytes = b""
    normal_map: bytes = b""
    period: float = 1
    vertices: list[Vertex] = field(default_factory=list)
    indices: list[int] = field(default_factory=list)

    def polygon(
        self, corners: Sequence[Vec], uvs: Sequence[Pair] = (), color: Color = WHITE
    ) -> None:
        """A flat, convex face. By default its texture lies along the nearest axes."""
        normal = (corners[1] - corners[0]).cross(corners[-1] - corners[0]).unit()
        first = len(self.vertices)
        for index, p in enumerate(corners):
            u = p.z if abs(normal.x) > 0.7 else p.x
            v = p.z if abs(normal.y) > 0.7 else -p.y
            uv = uvs[index] if uvs else (u / self.period, v / self.period)
            self.vertices.append(Vertex(p, normal, uv, color))
        for index in range(1, len(corners) - 1):
            self.indices += [first, first + index, first + index + 1]

    def box(self, base: Vec, size: Vec) -> None:
        """A box with no bottom, on the middle of its base."""
        plan = [(-1, 1), (1, 1), (1, -1), (-1, -1)]
        low = [base + Vec(x * size.x, 0, z * size.z) * 0.5 for x, z in plan]
        rise = UP * size.y
        self.polygon([corner + rise for corner in low])
        for a, b in pairwise([*low, low[0]]):
            self.polygon([a, b, b + rise, a + rise])

    def sheet(self, rows: Sequence[Sequence[Vec]]) -> list[Vertex]:
        """A smooth surface through a grid of points. Returns its vertices, row by row."""
        first, width = len(self.vertices), len(rows[0])
        columns = list(zip(*rows, strict=True))
        down = distances(columns[width // 2])
        across = distances(rows[len(rows) // 2])
        for j, row in enumerate(rows):
            for i, point in enumerate(row):
                normal = heading(row, i).cross(heading(columns[i], j)).unit()
                uv = (across[i] / self.period, down[j] / self.period)
                self.vertices.append(Vertex(point, normal, uv))
                if i and j:
                    d = first + j * width + i
                    a, b, c = d - width - 1, d - width, d - 1
                    self.indices += [a, b, d, a, d, c]
        return self.vertices[first:]

    def lathe(self, base: Vec, profile: Sequence[Pair], sides: int) -> list[Vertex]:
        """Turns a list of (radius, height) about the vertical."""
        ring = circle((0, 0), 1, sides)
        return self.sheet(
            [[base + Vec(r * c, y, -r * s) for c, s in ring] for r, y in profile]
        )

    def tube(
        self, path: Sequence[Vec], radii: Sequence[float], side: Vec, sides: int
    ) -> list[Vertex]:
        """A round bar along a path that is nowhere parallel to `side`."""
        rows = []
        for index, (point, radius) in enumerate(zip(path, radii, strict=True)):
            ahead = heading(path, index)
            u = side.cross(ahead).unit()
            v = ahead.cross(u)
            rows.append(
                [point + u * c + v * s for c, s in circle((0, 0), radius, sides)]
            )
        return self.sheet(rows)

    def rod(self, start: Vec, end: Vec, radius: float) -> None:
        self.tube([start, end], [radius, radius], Vec(0.6, 0.1, 0.8), 4)

    def moulding(
        self, plane: Plane, path: Sequence[Pair], radius: float, out: float = 0
    ) -> None:
        """A rib of lozenge section along a path in a plane."""
        points = [plane.at(point, out) for point in path]
        self.tube(points, [radius] * len(path), plane.out, 4)


def heading(path: Sequence[Vec], index: int) -> Vec:
    """The unit direction of a path at a point. A path that ends where it began is a loop."""
    is_loop = (path[0] - path[-1]).length() < 1e-9
    before = path[index - 1] if index else path[-2 if is_loop else 0]
    after = path[index + 1] if index + 1 < len(path) else path[1 if is_loop else -1]
    legs = [path[index] - before, after - path[index]]
    return sum((leg.unit() for leg in legs if leg.length() > 1e-9), Vec()).unit()


def distances(path: Sequence[Vec]) -> list[float]:
    total = [0.0]
    for a, b in pairwise(path):
        total.append(total[-1] + (b - a).length())
    return total


def steps(count: int) -> list[float]:
    """From 0 to 1 in `count` steps."""
    return [index / count for index in range(count + 1)]


def circle(center: Pair, radius: float, sides: int) -> list[Pair]:
    """Its last point is its first."""
    return [polar(center, radius, math.tau * t) for t in steps(sides)]


def polar(center: Pair, radius: float, angle: float) -> Pair:
    return (center[0] + radius * math.cos(angle), center[1] + radius * math.sin(angle))


def paint(vertices: Sequence[Vertex], color: Callable[[Vec], Color]) -> None:
    for vertex in vertices:
        vertex.color = color(vertex.position)


def gradient(stops: Sequence[Color], t: float) -> Color:
    at = min(max(t, 0), 0.999) * (len(stops) - 1)
    pairs = zip(stops[int(at)], stops[int(at) + 1], strict=True)
    red, green, blue, alpha = (a + (b - a) * (at % 1) for a, b in pairs)
    return (red, green, blue, alpha)


@dataclass(frozen=True)
class Arch:
    """A pointed opening: two arcs that rise from upright jambs."""

    middle: float
    half_width: float
    sill: float
    spring: float
    rise: float

    @property
    def radius(self) -> float:
        return (self.half_width**2 + self.rise**2) / (2 * self.half_width)

    def head(self, segments: int) -> list[Pair]:
        """The arcs, from left to right, with `segments` in each."""
        center = (self.half_width - self.radius, self.spring)
        sweep = math.atan2(self.rise, -center[0])
        arc = [polar(center, self.radius, sweep * t) for t in steps(segments)]
        left = [(self.middle - x, y) for x, y in arc]
        return left + [(self.middle + x, y) for x, y in reversed(arc[:-1])]

    def outline(self, segments: int) -> list[Pair]:
        head = self.head(segments)
        return [(head[0][0], self.sill), *head, (head[-1][0], self.sill)]

    def widened(self, by: float) -> Arch:
        half_width = self.half_width + by
        rise = self.rise * half_width / self.half_width
        return Arch(self.middle, half_width, self.sill - by, self.spring, rise)

    def inset(self, x: float, y: float) -> float:
        """How far inside the opening a point is; negative outside."""
        across = abs(x - self.middle) + self.radius - self.half_width
        return min(
            self.radius - math.hypot(across, max(y - self.spring, 0)), y - self.sill
        )
