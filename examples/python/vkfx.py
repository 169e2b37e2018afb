"""Runs a numpy array through vkfx, by ctypes.

    VKFX_LIBRARY=path/to/libvkfx.so python3 vkfx.py

or, as a module:

    with vkfx.Filter("gaussian=2") as blur:
        soft = blur(picture)
"""

import ctypes as c
import os

import numpy as np

lib = c.CDLL(os.environ.get("VKFX_LIBRARY", "libvkfx.so"))
lib.vkfx_last_error.restype = c.c_char_p


class Frame(c.Structure):
    """The vkfx_frame of vkfx.h."""

    _fields_ = [
        ("size", c.c_size_t), ("name", c.c_char_p), ("planes", c.c_void_p * 3), ("strides", c.c_size_t * 3),
        ("width", c.c_uint32), ("height", c.c_uint32),
        ("format", c.c_int32), ("alpha", c.c_int32), ("transfer", c.c_int32), ("primaries", c.c_int32),
        ("white_nits", c.c_float), ("peak_nits", c.c_float), ("motion_scale", c.c_float * 2),
        ("bits", c.c_uint32), ("full_range", c.c_uint32), ("matrix", c.c_int32),
    ]


# The vkfx_format of each type of array, with what follows the height and the width in its shape.
FORMATS = {("uint8", (4,)): 0, ("uint8", (3,)): 2, ("uint16", (4,)): 3,
           ("float16", (4,)): 4, ("float32", (4,)): 5, ("float32", ()): 6}


def check(result):
    if result != 0:
        raise RuntimeError(lib.vkfx_last_error().decode(errors="replace"))


def frame_of(array, name=None):
    kind = (str(array.dtype), array.shape[2:])
    if array.ndim < 2 or kind not in FORMATS:
        raise ValueError(f"vkfx takes no {array.dtype} array of shape {array.shape}")
    height, width = array.shape[:2]
    return Frame(size=c.sizeof(Frame), name=name, planes=(array.ctypes.data,), width=width, height=height, format=FORMATS[kind])


class Filter:
    def __init__(self, chain):
        self.chain, self.device, self.program = c.c_void_p(), c.c_void_p(), c.c_void_p()
        try:
            check(lib.vkfx_chain_parse(chain.encode(), c.byref(self.chain)))
            check(lib.vkfx_device_open(None, c.byref(self.device)))
            check(lib.vkfx_program_create(self.device, self.chain, None, c.byref(self.program)))
        except RuntimeError:
            self.close()
            raise

    def set(self, effect, parameter, *values):
        index = c.c_size_t()
        check(lib.vkfx_chain_find(self.chain, effect.encode(), c.byref(index)))
        array = (c.c_double * len(values))(*values)
        check(lib.vkfx_chain_set(self.chain, index, parameter.encode(), array, c.c_size_t(len(values))))

    def __call__(self, color, **auxiliary):
        """Returns a new array like color. Auxiliary inputs go by name, as in depth=z."""
        arrays = {name: np.ascontiguousarray(a) for name, a in dict(auxiliary, color=color).items()}
        inputs = (Frame * len(arrays))(*(frame_of(a, name.encode()) for name, a in arrays.items()))
        count, width, height = c.c_size_t(len(arrays)), c.c_uint32(), c.c_uint32()
        check(lib.vkfx_program_measure(self.program, inputs, count, c.byref(width), c.byref(height)))
        result = np.empty((height.value, width.value) + color.shape[2:], color.dtype)
        check(lib.vkfx_program_run(self.program, c.byref(frame_of(result)), inputs, count))
        return result

    def close(self):
        # A null handle is only an error, so this suits one that was half made.
        lib.vkfx_device_destroy(self.device)
        lib.vkfx_chain_destroy(self.chain)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()


if __name__ == "__main__":
    picture = np.zeros((48, 64, 4), np.float32)
    picture[..., 3] = 1
    picture[24, 32, :3] = 90
    with Filter("boxblur=1,fog=color=black") as effects:
        for density in 0, np.log(2):
            effects.set("fog", "density", density)
            print(effects(picture, depth=np.ones((48, 64), np.float32))[24, 30:35, 0].round(2).tolist())
