"""Writes the 162 directions as WGSL."""

from math import atan2, degrees, hypot, sqrt

from art.common.paths import LIBRARY

Vec = tuple[float, float, float]

FACES = """0 4 1; 0 9 4; 9 5 4; 4 5 8; 4 8 1; 8 10 1; 8 3 10; 5 3 8; 5 2 3; 2 7 3;
    7 10 3; 7 6 10; 7 11 6; 11 0 6; 0 1 6; 6 1 10; 9 0 11; 9 11 2; 9 2 5; 7 2 11"""

MODULE = """\
//! The data behind `halflight::vertex_light::directions`, from `python3 -m art.vertex_light`.
//! It is packed, lowest byte first: a software driver takes seconds to compile a long array.
#define_import_path halflight::vertex_light::packed

/// The directions that have no negative component. All others are their mirror images. @fixed
const OCTANT: array<vec3f, {count}> = array<vec3f, {count}>(
{vectors});

/// A byte for each direction: 8 times its place in `OCTANT`, plus 1, 2 and 4 for a negative x, y
/// and z. @fixed
const DIRECTION_CODES: array<u32, 41> = array<u32, 41>(
{codes});

/// Two bytes for each direction: its elevation and its azimuth. @fixed
const DIRECTION_BYTES: array<u32, 81> = array<u32, 81>(
{pairs});
"""


def midpoint(p: Vec, q: Vec) -> Vec:
    return (p[0] + q[0]) / 2, (p[1] + q[1]) / 2, (p[2] + q[2]) / 2


def directions() -> list[Vec]:
    """In file order, rounded to six decimals."""
    golden = (1 + sqrt(5)) / 2
    a = 1 / sqrt(1 + golden**2)
    b = golden * a
    corners: list[Vec] = [(x, 0, z) for z in (b, -b) for x in (-a, a)]
    corners += [(0, y, z) for y in (b, -b) for z in (a, -a)]
    corners += [(x, y, 0) for y in (a, -a) for x in (b, -b)]
    faces = [[corners[int(i)] for i in face.split()] for face in FACES.split(";")]
    for _ in range(2):
        whole, faces = faces, []
        for p, q, r in whole:
            pq, qr, rp = midpoint(p, q), midpoint(q, r), midpoint(r, p)
            faces += [[p, pq, rp], [q, pq, qr], [r, rp, qr], [pq, qr, rp]]
    found: dict[Vec, None] = {}
    for corner in (corner for face in faces for corner in face):
        # Adding zero turns a negative zero into a plain one.
        x, y, z = (round(part / hypot(*corner), 6) + 0.0 for part in corner)
        found[x, y, z] = None
    return list(found)


def angle_byte(angle: float) -> int:
    return int(degrees(angle)) % 360 * 256 // 360


def in_rows(items: list[str], count: int) -> str:
    rows = (", ".join(items[at : at + count]) for at in range(0, len(items), count))
    return "".join(f"    {row},\n" for row in rows)


def words(data: list[int]) -> str:
    packed = (
        int.from_bytes(data[at : at + 4], "little") for at in range(0, len(data), 4)
    )
    return in_rows([f"0x{word:08X}u" for word in packed], 7)


def write() -> None:
    octant = [each for each in directions() if min(each) >= 0]
    codes, pairs = [], []
    for x, y, z in directions():
        signs = (x < 0) + 2 * (y < 0) + 4 * (z < 0)
        codes.append(8 * octant.index((abs(x), abs(y), abs(z))) + signs)
        pairs += [angle_byte(atan2(z, hypot(x, y))), angle_byte(atan2(y, x))]
    vectors = in_rows([f"vec3f({x:.6f}, {y:.6f}, {z:.6f})" for x, y, z in octant], 2)
    text = MODULE.format(
        count=len(octant), vectors=vectors, codes=words(codes), pairs=words(pairs)
    )
    (LIBRARY / "vertex_light/packed.wgsl").write_text(text)
