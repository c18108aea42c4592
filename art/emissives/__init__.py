"""Draws the emissives scene's pixel art: python3 -m art.emissives"""
