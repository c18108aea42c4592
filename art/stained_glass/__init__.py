"""Generates the stained-glass scene's models and slides: python3 -m art.stained_glass"""
