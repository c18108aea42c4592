"""Generates the knight and the list of directions: python3 -m art.vertex_light"""
