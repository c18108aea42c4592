"""Where the generators write."""

from pathlib import Path

SHADER_LIB = Path(__file__).resolve().parents[2] / "shader_lib"
LIBRARY = SHADER_LIB / "halflight"
SCENES = SHADER_LIB / "scenes"
