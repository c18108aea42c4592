"""Writes the walking knight and its skin."""

import struct
from itertools import pairwise
from math import cos, sin, tau

from art.common.paths import SCENES

from . import skin
from .directions import Vec, directions
from .knight import Part, pose

SCENE = SCENES / "vertex-light"
UNITS_TO_A_METRE = 28
FRAMES = 10
# Each painter has a cell of the skin, with a margin against bleeding.
CELL, MARGIN = 64, 3
WIDE_CELLS = (skin.torso, skin.helmet)

Corner = tuple[int, tuple[int, int]]
Cell = tuple[int, int, int]


def positions(parts: list[Part]) -> list[Vec]:
    """In the file's axes, with X forward and Z up, and with the lowest on the ground."""
    points = []
    for part in parts:
        for ring in part.rings:
            for side in range(part.sides if ring.width else 1):
                angle = tau * (side / part.sides - 0.5)
                across, ahead = ring.width * sin(angle), ring.depth * cos(angle)
                points.append(ring.joint((across, ring.height, ahead + ring.forward)))
    ground, unit = min(y for _, y, _ in points), UNITS_TO_A_METRE
    return [(z * unit, x * unit, (y - ground) * unit) for x, y, z in points]


def paint(parts: list[Part]) -> tuple[list[bytearray], dict[skin.Painter, Cell]]:
    """The skin's rows, and the left, top and width of each painter's part of it."""
    rows = [bytearray(skin.SIZE) for _ in range(skin.SIZE)]
    cells: dict[skin.Painter, Cell] = {}
    used = 0
    for part in sorted(parts, key=lambda part: part.painter not in WIDE_CELLS):
        if part.painter in cells:
            continue
        top, left = used // skin.SIZE * CELL, used % skin.SIZE
        width = CELL * (1 + (part.painter in WIDE_CELLS))
        used += width
        cells[part.painter] = left + MARGIN, top + MARGIN, width - 2 * MARGIN
        for y in range(CELL):
            down = min(max((y + 0.5 - MARGIN) / (CELL - 2 * MARGIN), 0), 1)
            for x in range(width):
                turn = (x + 0.5 - MARGIN) / (width - 2 * MARGIN) % 1 - 0.5
                painted = part.painter(turn, down * (len(part.rings) - 1))
                rows[top + y][left + x] = skin.palette_index(*painted)
    return rows, cells


def triangles(parts: list[Part], cells: dict[skin.Painter, Cell]) -> list[list[Corner]]:
    """Clockwise from outside. A corner is a vertex and its place on the skin."""
    found = []
    first = 0
    for part in parts:
        left, top, width = cells[part.painter]
        loops: list[list[Corner]] = []
        for row, ring in enumerate(part.rings):
            count = part.sides if ring.width else 1
            t = top + round((CELL - 2 * MARGIN) * row / (len(part.rings) - 1))
            places = [
                left + round(width * i / part.sides) for i in range(part.sides + 1)
            ]
            loops.append([(first + i % count, (s, t)) for i, s in enumerate(places)])
            first += count
        for upper, lower in pairwise(loops):
            for (a, b), (c, d) in zip(pairwise(upper), pairwise(lower), strict=True):
                # The diagonals mirror each other about the front, and so does the paint.
                is_left = a[1][0] < left + width / 2
                found += [[a, b, d], [a, d, c]] if is_left else [[a, b, c], [b, d, c]]
    return [face for face in found if len({vertex for vertex, _ in face}) == 3]


def direction_indices(points: list[Vec], faces: list[list[Corner]]) -> list[int]:
    normals = [[0.0, 0.0, 0.0] for _ in points]
    for face in faces:
        p, q, r = (points[vertex] for vertex, _ in face)
        u, v = ([end[i] - p[i] for i in range(3)] for end in (r, q))
        for vertex, _ in face:
            for i in range(3):
                normals[vertex][i] += u[i - 2] * v[i - 1] - u[i - 1] * v[i - 2]
    known = directions()
    likeness = ([x * n[0] + y * n[1] + z * n[2] for x, y, z in known] for n in normals)
    return [row.index(max(row)) for row in likeness]


def frame(name: str, points: list[Vec], faces: list[list[Corner]]) -> bytes:
    least = [min(point[i] for point in points) for i in range(3)]
    scale = [(max(point[i] for point in points) - least[i]) / 255 for i in range(3)]
    data = struct.pack("<6f16s", *scale, *least, name.encode())
    for point, direction in zip(points, direction_indices(points, faces), strict=True):
        data += bytes(
            [*(round((point[i] - least[i]) / scale[i]) for i in range(3)), direction]
        )
    return data


def md2(faces: list[list[Corner]], frames: list[bytes]) -> bytes:
    places = sorted({place for face in faces for _, place in face})
    corners = [
        [v for v, _ in face] + [places.index(at) for _, at in face] for face in faces
    ]
    blocks = [
        struct.pack("64s", b"walker.pcx"),
        b"".join(struct.pack("<2h", *place) for place in places),
        b"".join(struct.pack("<6H", *each) for each in corners),
        b"".join(frames),
        # The list of commands is only its end mark.
        struct.pack("<i", 0),
    ]
    offsets = [68 + sum(map(len, blocks[:count])) for count in range(6)]
    counts = 1, (len(frames[0]) - 40) // 4, len(places), len(faces), 1, len(frames)
    sizes = skin.SIZE, skin.SIZE, len(frames[0])
    return struct.pack("<4s16i", b"IDP2", 8, *sizes, *counts, *offsets) + b"".join(
        blocks
    )


def write() -> None:
    rows, cells = paint(pose(0, 0))
    faces = triangles(pose(0, 0), cells)
    frames = [
        # A walk starts in mid-stride.
        frame(f"{name}{at + 1}", positions(pose(at / FRAMES + 0.7, effort)), faces)
        for name, effort in (("walk", 1), ("stand", 0))
        for at in range(FRAMES)
    ]
    (SCENE / "walker.md2").write_bytes(md2(faces, frames))
    (SCENE / "walker.pcx").write_bytes(skin.pcx(rows))
