"""Writes land.txt from HadISST on a 2° grid.

Usage: python land.py HADISST_2DEG.nc    (needs numpy and netCDF4)
"""

import sys
from pathlib import Path

import netCDF4
import numpy as np

with netCDF4.Dataset(sys.argv[1]) as source:
    land = np.isnan(source["sst"][:].filled(np.nan)).all(axis=0)
rows = ("".join("#" if cell else "." for cell in row) + "\n" for row in land[::-1])
Path(__file__).with_name("land.txt").write_text("".join(rows))
