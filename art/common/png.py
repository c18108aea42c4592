"""Writes PNG files of 8 bits a channel."""

import struct
import zlib
from collections.abc import Callable, Sequence

from .geometry import Color

PALETTE, RGBA = 3, 6


def chunk(kind: bytes, data: bytes) -> bytes:
    checksum = struct.pack(">I", zlib.crc32(kind + data))
    return struct.pack(">I", len(data)) + kind + data + checksum


def pack(
    rows: Sequence[Sequence[bytes]], color_type: int = RGBA, tables: bytes = b""
) -> bytes:
    """A file of pixels that are already bytes."""
    lines = b"".join(b"\0" + b"".join(row) for row in rows)
    header = struct.pack(">IIBBBBB", len(rows[0]), len(rows), 8, color_type, 0, 0, 0)
    body = tables + chunk(b"IDAT", zlib.compress(lines, 9)) + chunk(b"IEND", b"")
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + body


def encode(rows: Sequence[Sequence[Color]]) -> bytes:
    """Channels are in 0..1, and are stored as they are: in a palette, if they fit one."""
    colors = dict.fromkeys(color for row in rows for color in row)
    stored = {c: bytes(round(255 * min(max(v, 0), 1)) for v in c) for c in colors}
    palette = sorted(set(stored.values()))
    color_type, tables = RGBA, b""
    if len(palette) <= 256:
        color_type = PALETTE
        tables = chunk(b"PLTE", b"".join(entry[:3] for entry in palette))
        tables += chunk(b"tRNS", bytes(entry[3] for entry in palette))
        stored = {c: bytes([palette.index(entry)]) for c, entry in stored.items()}
    return pack([[stored[color] for color in row] for row in rows], color_type, tables)


def draw(width: int, height: int, color: Callable[[float, float], Color]) -> bytes:
    """`color` takes a uv from the top left."""
    us = [(x + 0.5) / width for x in range(width)]
    return encode([[color(u, (y + 0.5) / height) for u in us] for y in range(height)])
