"""The difference of the DMI's two boxes in the files named, with xarray. Only the boxes are read."""

import sys

import numpy as np
import xarray as xr

BOXES = [((-10, 10), (50, 70)), ((-10, 0), (90, 110))]

means = []
for path in sys.argv[1:]:
    # Time is not decoded, since ERSST changes its calendar in 2008.
    with xr.open_dataset(path, decode_times=False, engine="netcdf4") as file:
        lat, lon = file.sst.dims[-2:]
        step = 1 if file[lat][0] < file[lat][-1] else -1
        for lats, lons in BOXES:
            box = file.sst.sel({lat: slice(*lats[::step]), lon: slice(*lons)})
            means.append(box.weighted(np.cos(np.radians(box[lat]))).mean([lat, lon]).values)
print(np.ravel(means[::2]) - np.ravel(means[1::2]))
