"""Turns arrays into the library's frames, and back."""

import ctypes as c
from typing import Any, NamedTuple, Protocol, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._library import ALPHA_DEFAULT, ALPHA_OPAQUE, MATRIX_BT709, Format, Frame, encode


class Tensor(Protocol):
    """An array of another library, which shares its memory through DLPack."""

    def __dlpack__(self) -> object: ...

    def __dlpack_device__(self) -> tuple[int, int]: ...


Array: TypeAlias = NDArray[Any]
Pixels: TypeAlias = ArrayLike | Tensor

COLOR = "color"

# The library's format for each type of sample and number of channels. Any other array is widened to RGBA.
_FORMATS = {
    ("uint8", 1): Format.GRAY,
    ("uint8", 3): Format.RGB8,
    ("uint8", 4): Format.RGBA8,
    ("uint16", 1): Format.GRAY,
    ("uint16", 4): Format.RGBA16,
    ("float16", 4): Format.RGBA16F,
    ("float32", 4): Format.RGBA32F,
}
_SAMPLE_TYPES = ("uint8", "uint16", "float16", "float32")

# These inputs are one number a pixel. Any other may be read as colour, which GRAY32F cannot be.
_SCALAR_INPUTS = ("depth", "mask", "reactive")

# DLPack's kDLCPU, and the pinned host memory of CUDA and ROCm.
_HOST_DEVICES = (1, 3, 11)

_INT32_MAX = 2**31 - 1

# Rec. 709's weights of luminance. Green has the rest.
_RED_WEIGHT = 0.2126
_BLUE_WEIGHT = 0.0722


def as_array(pixels: Pixels, name: str, *, batch: bool) -> Array:
    """Returns a view of a picture, or of a batch of pictures, after checking its type and shape."""
    is_foreign = hasattr(pixels, "__dlpack__") and not isinstance(pixels, np.ndarray)
    array = _from_dlpack(pixels, name) if is_foreign else np.asarray(pixels)
    if array.dtype.name not in _SAMPLE_TYPES:
        given = type(pixels).__name__ if array.ndim == 0 else f"an array of {array.dtype.name}"
        raise ValueError(f"{name} must be an array of uint8, uint16, float16 or float32, not {given}")

    shape = array.shape[1:] if batch else array.shape
    channels = (1, 2, 3, 4) if name.lower() == "motion" else (1, 3, 4)
    if not (len(shape) == 2 or (len(shape) == 3 and shape[2] in channels)):
        axes = "N, height, width" if batch else "height, width"
        raise ValueError(f"{name} has the shape {array.shape}, not ({axes}) or ({axes}, channels) with channels in {channels}")
    if min(shape) == 0 or max(shape) > _INT32_MAX:
        raise ValueError(f"{name} has the shape {array.shape}, whose picture is empty or far too large")
    return array


def _from_dlpack(tensor: Any, name: str) -> Array:  # noqa: ANN401 (numpy's versions disagree on its type)
    if hasattr(tensor, "__dlpack_device__") and tensor.__dlpack_device__()[0] not in _HOST_DEVICES:
        raise ValueError(f"{name} is not in the CPU's memory: copy it there first, as with .cpu()")
    try:
        return np.from_dlpack(tensor)
    except (BufferError, RuntimeError, TypeError) as error:
        raise ValueError(f"{name} cannot be shared through DLPack: {error}") from error


class Layout(NamedTuple):
    """How the library holds the pixels of some kind of array."""

    format: Format
    dtype: np.dtype[Any]
    channels: int
    opaque: bool  # whether the array has no alpha

    @staticmethod
    def of(picture: Array, name: str) -> "Layout":
        channels = picture.shape[2] if picture.ndim == 3 else 1
        if channels == 1 and picture.dtype.kind == "f" and name.lower() in _SCALAR_INPUTS:
            return Layout(Format.GRAY32F, np.dtype("<f4"), 1, opaque=True)
        stored = channels if (picture.dtype.name, channels) in _FORMATS else 4
        return Layout(_FORMATS[picture.dtype.name, stored], picture.dtype.newbyteorder("<"), stored, opaque=channels < 4)

    def suits(self, pixels: Array) -> bool:
        """Reports whether the library can use this memory as it is. Rows may have gaps between them, but pixels may not."""
        if pixels.dtype != self.dtype or pixels.shape[2] != self.channels or not pixels.flags.aligned:
            return False
        first_row = pixels[0]
        return first_row.flags.c_contiguous and (len(pixels) == 1 or first_row.nbytes <= pixels.strides[0] <= _INT32_MAX)

    def allocate(self, like: Array) -> Array:
        return np.empty((*like.shape[:2], self.channels), self.dtype)

    def describe(self, pixels: Array, name: str) -> Frame:
        """Returns the frame for an array that suits the layout. The frame does not keep the array alive."""
        frame = Frame(size=c.sizeof(Frame), name=encode(name, "an input's name"), format=self.format)
        frame.height, frame.width = pixels.shape[:2]
        frame.planes[0] = pixels.ctypes.data
        frame.strides[0] = pixels.strides[0] if len(pixels) > 1 else 0
        frame.alpha = ALPHA_OPAQUE if self.opaque else ALPHA_DEFAULT
        if self.format == Format.GRAY:
            # This is video's luma, which by default has limited range and weights that depend on the height.
            frame.bits = 8 * self.dtype.itemsize
            frame.full_range = 1
            frame.matrix = MATRIX_BT709
        return frame


class Inputs:
    """The inputs of one frame, as an array of vkfx_frame. It keeps their memory alive."""

    def __init__(self, pictures: dict[str, Array]) -> None:
        self.frames = (Frame * len(pictures))()
        self._memory: list[Array] = []
        for index, (name, picture) in enumerate(pictures.items()):
            layout = Layout.of(picture, name)
            pixels = np.atleast_3d(picture)
            if not layout.suits(pixels):
                pixels = _repack(pixels, layout)
            self._memory.append(pixels)
            self.frames[index] = layout.describe(pixels, name)


def _repack(pixels: Array, layout: Layout) -> Array:
    packed = layout.allocate(pixels)
    channels = pixels.shape[2]
    if channels == layout.channels:
        packed[...] = pixels
        return packed
    # Whole channels are copied, since numpy is slow where the innermost axis is short.
    for channel in range(3):
        packed[..., channel] = 0 if channels == channel == 2 else pixels[..., channel % channels]
    packed[..., 3] = 1 if layout.dtype.kind == "f" else np.iinfo(layout.dtype).max
    return packed


class Output:
    """The memory that the library writes a result to. That is the result itself, if its layout suits."""

    def __init__(self, result: Array) -> None:
        layout = Layout.of(result, COLOR)
        self._result = np.atleast_3d(result)
        self._written = self._result if layout.suits(self._result) else layout.allocate(result)
        self.frame = layout.describe(self._written, COLOR)

    def finish(self) -> None:
        """Completes the result, once the library has written the frame."""
        if self._written is self._result:
            return
        channels = self._result.shape[2]
        if channels == 1 and self._written.shape[2] == 4:
            self._result[..., 0] = _luminance(self._written)
            return
        for channel in range(channels):
            self._result[..., channel] = self._written[..., channel]


def _luminance(rgba: Array) -> Array:
    """Weighs linear light. A pixel that is grey keeps its exact value, even an infinite one."""
    red, green, blue = (rgba[..., channel].astype(np.float32, copy=False) for channel in range(3))
    with np.errstate(all="ignore"):
        weighed = _RED_WEIGHT * red + (1 - _RED_WEIGHT - _BLUE_WEIGHT) * green + _BLUE_WEIGHT * blue
    return np.where((red == green) & (blue == green), green, weighed)
