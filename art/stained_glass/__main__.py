"""Writes the assets into the scene's folder."""

from art.common import glb
from art.common.paths import SCENES

from . import chapel, figure, textures, vase

SCENE = SCENES / "stained-glass"

(SCENE / "chapel.glb").write_bytes(glb.encode(chapel.build()))
(SCENE / "figure.glb").write_bytes(glb.encode(figure.build(), figure.skeleton()))
(SCENE / "vase.glb").write_bytes(glb.encode(vase.build()))
(SCENE / "slides.png").write_bytes(textures.slides())
