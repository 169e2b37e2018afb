"""Blurs one bright pixel, and then dims it with fog.

With the wheel installed, copy this file anywhere and run it. Here it imports the package beside it, which needs the library:

    VKFX_LIBRARY=path/to/libvkfx.so python3 fog.py
"""

import numpy as np

import vkfx

picture = np.zeros((48, 64, 3), np.float32)
picture[24, 32] = 90
depth = np.ones((48, 64), np.float32)

with vkfx.Filter("boxblur=1,fog=color=black") as effects:
    for density in 0, np.log(2):
        effects.set("fog", "density", density)
        print(effects(picture, depth=depth)[24, 30:35, 0].round(2).tolist())
