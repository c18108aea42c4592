"""Writes the assets into the scene's folder."""

from pathlib import Path

from . import chapel, figure, glb, textures, vase

SCENE = Path(__file__).resolve().parents[2] / "shader_lib/scenes/stained-glass"

(SCENE / "chapel.glb").write_bytes(glb.encode(chapel.build()))
(SCENE / "figure.glb").write_bytes(glb.encode(figure.build(), figure.skeleton()))
(SCENE / "vase.glb").write_bytes(glb.encode(vase.build()))
(SCENE / "slides.png").write_bytes(textures.slides())
