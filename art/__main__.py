"""Runs every scene's generator: python3 -m art"""

import pkgutil
import runpy
from pathlib import Path

for package in pkgutil.iter_modules([str(Path(__file__).parent)]):
    if package.ispkg and package.name != "common":
        runpy.run_module(f"art.{package.name}", run_name="__main__")
