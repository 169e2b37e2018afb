"""The parts of vkfx.h that the package uses, and loading the library."""

import ctypes as c
import enum
import os
import sys

API_VERSION = 2
FILE_NAME = {"win32": "vkfx.dll", "darwin": "libvkfx.dylib"}.get(sys.platform, "libvkfx.so")

ALPHA_DEFAULT = 0
ALPHA_OPAQUE = 4
MATRIX_BT709 = 2


class Error(RuntimeError):
    """The library failed, or cannot be used."""


class Format(enum.IntEnum):
    """vkfx_format."""

    RGBA8 = 0
    RGB8 = 2
    RGBA16 = 3
    RGBA16F = 4
    RGBA32F = 5
    GRAY32F = 6
    GRAY = 7


class Frame(c.Structure):
    """vkfx_frame. A struct states its size, so the members at its end can be left out."""

    _fields_ = (
        ("size", c.c_size_t),
        ("name", c.c_char_p),
        ("planes", c.c_void_p * 3),
        ("strides", c.c_size_t * 3),
        ("width", c.c_uint32),
        ("height", c.c_uint32),
        ("format", c.c_int32),
        ("alpha", c.c_int32),
        ("transfer", c.c_int32),
        ("primaries", c.c_int32),
        ("white_nits", c.c_float),
        ("peak_nits", c.c_float),
        ("motion_scale", c.c_float * 2),
        ("bits", c.c_uint32),
        ("full_range", c.c_uint32),
        ("matrix", c.c_int32),
    )


class DeviceParams(c.Structure):
    """vkfx_device_params."""

    _fields_ = (
        ("size", c.c_size_t),
        ("log", c.c_void_p),
        ("user", c.c_void_p),
        ("cache_folder", c.c_char_p),
        ("name", c.c_char_p),
        ("validate", c.c_uint32),
    )


Handle = c.c_void_p

# The arguments of each function. All return a vkfx_result.
_SIGNATURES = {
    "vkfx_device_open": (c.POINTER(DeviceParams), c.POINTER(Handle)),
    "vkfx_device_destroy": (Handle,),
    "vkfx_chain_parse": (c.c_char_p, c.POINTER(Handle)),
    "vkfx_chain_destroy": (Handle,),
    "vkfx_chain_find": (Handle, c.c_char_p, c.POINTER(c.c_size_t)),
    "vkfx_chain_set": (Handle, c.c_size_t, c.c_char_p, c.POINTER(c.c_double), c.c_size_t),
    "vkfx_program_create": (Handle, Handle, c.c_void_p, c.POINTER(Handle)),
    "vkfx_program_unrelated": (Handle, c.POINTER(Handle)),
    "vkfx_program_reset": (Handle,),
    "vkfx_program_measure": (Handle, c.POINTER(Frame), c.c_size_t, c.POINTER(c.c_uint32), c.POINTER(c.c_uint32)),
    "vkfx_program_run": (Handle, c.POINTER(Frame), c.POINTER(Frame), c.c_size_t),
    "vkfx_program_start": (Handle, c.POINTER(Frame), c.POINTER(Frame), c.c_size_t, c.POINTER(Handle)),
    "vkfx_job_wait": (Handle,),
}

_library: c.CDLL | None = None

# The process that loaded the library. Comparing ids works from the moment of a fork, whereas an at-fork hook runs
# only after the child has freed the objects of the parent's other threads.
_owner: int | None = None


def is_inherited() -> bool:
    """Reports whether this process was forked after the library was loaded. The library's threads are then gone."""
    return _owner is not None and _owner != os.getpid()


def load() -> c.CDLL:
    """Returns the library, whose calls release the GIL. It takes no lock, since loading twice is harmless."""
    global _library, _owner
    if is_inherited():
        raise Error(
            "vkfx cannot run in a process that was forked after vkfx was first used: start workers with "
            'multiprocessing.get_context("spawn"), or fork them before the first call of any Filter'
        )
    if _library is None:
        bundled = os.path.join(os.path.dirname(os.path.abspath(__file__)), FILE_NAME)
        path = os.environ.get("VKFX_LIBRARY") or (bundled if os.path.exists(bundled) else FILE_NAME)
        _owner = os.getpid()  # before loading, since another thread may fork at any moment
        try:
            library = c.CDLL(path)
        except OSError as error:
            _owner = None
            raise Error(f"cannot load the C library: {error}; install vkfx's wheel, or set VKFX_LIBRARY to its path") from None
        _declare(library, path)
        _library = library
    return _library


def _declare(library: c.CDLL, path: str) -> None:
    if not all(hasattr(library, name) for name in _SIGNATURES):
        raise Error(f"{path} is not a vkfx library with version {API_VERSION} of the C API or a later one")
    library.vkfx_last_error.restype = c.c_char_p
    for name, arguments in _SIGNATURES.items():
        getattr(library, name).argtypes = arguments


def check(result: int) -> None:
    """Raises the failure that a call has just returned on this thread."""
    if result != 0:
        raise Error(load().vkfx_last_error().decode(errors="replace"))


def encode(text: str, what: str) -> bytes:
    """Returns text as a C string. The name of a file in it need not be valid UTF-8."""
    if not isinstance(text, str):
        raise TypeError(f"{what} must be a str, not {type(text).__name__}")
    if "\0" in text:
        raise ValueError(f"{what} contains a null character")
    return text.encode(errors="surrogateescape")
