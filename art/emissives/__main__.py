"""Writes the assets into the scene's folder."""

from . import atlas

atlas.write()
