"""Packs the sprites into atlas.png, with the bodies above and the glows below, and
writes atlas.wgsl, which says where each one is.
"""

from collections.abc import Callable

from art.common import png
from art.common.paths import SCENES

from . import crew, furniture, shell
from .pixels import Canvas

SCENE = SCENES / "emissives"
WIDTH = 640

# How each sprite is drawn, and how many frames it has.
SPRITES: list[tuple[Callable[[int], Canvas], int]] = [
    (shell.walls, 1),
    (shell.deck, 1),
    (shell.core, 4),
    (shell.space, 4),
    (furniture.tank, 8),
    (furniture.hologram, 8),
    (furniture.vendor, 4),
    (furniture.rack, 8),
    (furniture.radar, 8),
    (furniture.scope, 8),
    (furniture.terminal, 8),
    (furniture.chart, 8),
    (crew.engineer, crew.FRAMES),
    (crew.scientist, crew.FRAMES),
    (crew.robot, crew.FRAMES),
    (furniture.planter, 4),
    (furniture.steam, 8),
    (furniture.fern, 1),
    (furniture.sofa, 1),
    (furniture.crate, 1),
    (furniture.table, 1),
    (furniture.lava_lamp, 8),
    (crew.cat, crew.FRAMES),
    (crew.sweeper, crew.FRAMES),
    (crew.drone, crew.FRAMES),
    (furniture.mug, 4),
    (furniture.toolbox, 1),
    (furniture.flasks, 4),
]

INDEX = """\
//! Where each sprite is in atlas.png. Both are written by `python3 -m art.emissives`.
#define_import_path emissives::atlas

/// The first frame, in texels. The others follow it to the right.
struct Art {{
    source: vec2f,
    size: vec2f,
    frames: u32,
}}

/// @fixed
const ART_COUNT: u32 = {count}u;
/// @fixed
const ARTS: array<Art, {count}> = array<Art, {count}>(
{rows});
"""


def encode(atlas: Canvas) -> bytes:
    rows = [
        [bytes(layer.get((x, y), (0, 0, 0, 0))) for x in range(atlas.width)]
        for layer in (atlas.body, atlas.glow)
        for y in range(atlas.height)
    ]
    return png.pack(rows)


def write() -> None:
    atlas = Canvas(WIDTH, 0)
    left = top = 0
    rows = ""
    for index, (draw, count) in enumerate(SPRITES):
        frames = [draw(frame) for frame in range(count)]
        width, height = frames[0].width, frames[0].height
        if left + count * width > WIDTH:
            left, top = 0, atlas.height
        atlas.height = max(atlas.height, top + height)
        art = f"Art(vec2f({left}, {top}), vec2f({width}, {height}), {count}u)"
        rows += f"    {art}, // {index}: {draw.__name__}\n"
        for frame in frames:
            for layer, drawn in ((atlas.body, frame.body), (atlas.glow, frame.glow)):
                layer.update({(left + x, top + y): c for (x, y), c in drawn.items()})
            left += width
    (SCENE / "atlas.png").write_bytes(encode(atlas))
    text = INDEX.format(count=len(SPRITES), rows=rows)
    (SCENE / "atlas.wgsl").write_text(text)
