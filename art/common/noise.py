"""Random numbers and noise that are the same on every run."""

import math
import zlib
from functools import cache


@cache
def random(*key: float | str) -> float:
    """A number in 0..1 that depends on the key alone."""
    return zlib.crc32(repr(key).encode()) * 2654435761 % 2**32 / 2**32


def ramp(value: float, start: float, end: float) -> float:
    """A smooth step from 0 at `start` to 1 at `end`."""
    t = min(max((value - start) / (end - start), 0), 1)
    return t * t * (3 - 2 * t)


def noise(u: float, v: float, cells: int) -> float:
    """Value noise in -0.5..0.5 that repeats with the texture."""
    x, y = math.floor(u * cells), math.floor(v * cells)
    s, t = ramp(u * cells - x, 0, 1), ramp(v * cells - y, 0, 1)
    a, b, c, d = (
        random((x + i) % cells, (y + j) % cells) for j in (0, 1) for i in (0, 1)
    )
    return (a + (b - a) * s) * (1 - t) + (c + (d - c) * s) * t - 0.5
