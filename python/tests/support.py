import numpy as np

TYPES = ("uint8", "uint16", "float16", "float32")


def white(dtype):
    return 1 if np.dtype(dtype).kind == "f" else np.iinfo(dtype).max


def noise(shape, dtype="uint8"):
    return (np.random.default_rng(1).random(shape) * white(dtype)).astype(dtype)
