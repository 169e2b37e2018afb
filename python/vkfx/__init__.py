"""Post-processing of numpy arrays on Vulkan compute shaders.

    with vkfx.Filter("gaussian=2") as blur:
        soft = blur(picture)

The C library is loaded when a Filter is first used, and not by this import.
"""

from ._filter import Filter
from ._library import Error

__all__ = ["Error", "Filter"]
