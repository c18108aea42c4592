"""Generates the built-in scenes' assets. Each package but `common` is one scene's."""
