"""Writes the directions into the library, and the knight into the scene's folder."""

from . import directions, walker

directions.write()
walker.write()
