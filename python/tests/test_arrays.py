"""The kinds of array that a Filter takes, and what their numbers mean."""

import itertools
import tempfile
import unittest

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from support import TYPES, noise, white

import vkfx
from vkfx._arrays import Inputs, Output

CHANNELS = ((), (1,), (3,), (4,))

# One step of the result, as a share of white.
STEP = {"uint8": 1 / 255, "uint16": 1 / 65535, "float16": 2**-11, "float32": 1e-6}


class Tensor:
    """Shares an array through DLPack alone."""

    def __init__(self, array, device=1):
        self.array = array
        self.device = device

    def __dlpack__(self, **options):
        return self.array.__dlpack__(**options)

    def __dlpack_device__(self):
        return self.device, 0


class Arrays(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.flip = vkfx.Filter("flip")
        cls.addClassCleanup(cls.flip.close)

    def assert_flips(self, picture):
        result = self.flip(picture)
        self.assertEqual((result.dtype, result.shape), (picture.dtype, picture.shape))
        assert_array_equal(result, picture[:, ::-1])

    def test_every_kind_comes_back_exactly(self):
        for dtype, channels in itertools.product(TYPES, CHANNELS):
            with self.subTest(dtype=dtype, channels=channels):
                picture = noise((5, 7, *channels), dtype)
                picture[0, :2] = 0
                picture[1, :2] = white(dtype)
                self.assert_flips(picture)
                self.assert_flips(picture.astype(picture.dtype.newbyteorder()))

    def test_any_strides(self):
        for dtype, channels in ("uint8", ()), ("uint8", (3,)), ("uint16", (3,)), ("float32", (4,)):
            whole = noise((10, 14, *channels), dtype)
            misaligned = np.frombuffer(b"\0" + whole.tobytes(), dtype, offset=1).reshape(whole.shape)
            for name, view in {
                "window": whole[2:7, 3:10],
                "every other row": whole[::2, :7],
                "every other column": whole[:5, ::2],
                "upside down": whole[4::-1, :7],
                "last axis reversed": whole[:5, :7][..., ::-1],
                "transposed": whole[:7, :5].swapaxes(0, 1),
                "column major": np.asfortranarray(whole[:5, :7]),
                "one row repeated": np.broadcast_to(whole[0, :7], (5, 7, *channels)),
                "one pixel repeated": np.broadcast_to(whole[0, 0], (5, 7, *channels)),
                "one row": whole[::-1][:1],
                "one column": whole[:, ::-1][:, :1],
                "misaligned": misaligned[:5, :7],
            }.items():
                with self.subTest(name, dtype=dtype, channels=channels):
                    self.assert_flips(view)

    def test_a_file_that_is_mapped_read_only(self):
        with tempfile.NamedTemporaryFile() as file:
            noise((512, 512, 4), "float32").tofile(file.name)
            self.assert_flips(np.memmap(file.name, "float32", "r", shape=(512, 512, 4)))

    def test_memory_that_suits_is_not_copied(self):
        for name, dtype, channels in (
            ("color", "uint8", ()), ("color", "uint8", (3,)), ("color", "uint16", (1,)),
            ("color", "float16", (4,)), ("depth", "float32", ()),
        ):
            window = noise((10, 14, *channels), dtype)[2::2, 3:10]
            self.assertEqual(Inputs({name: window}).frames[0].planes[0], window.ctypes.data)
            if name == "color":
                self.assertEqual(Output(window).frame.planes[0], window.ctypes.data)

    def test_dlpack(self):
        pictures = noise((2, 5, 14, 3))[:, :, ::2]
        assert_array_equal(self.flip(Tensor(pictures[0])), pictures[0, :, ::-1])
        assert_array_equal(self.flip.batch(Tensor(pictures)), pictures[:, :, ::-1])

    def test_integers_are_srgb_and_floats_are_linear(self):
        with vkfx.Filter("tonemap=none:exposure=1") as double:
            for dtype, channels in itertools.product(TYPES, ((), (3,))):
                with self.subTest(dtype=dtype, channels=channels):
                    picture = np.full((5, 7, *channels), 0.4 * white(dtype), dtype)
                    value = float(picture.flat[0]) / white(dtype)
                    want = 2 * value if picture.dtype.kind == "f" else (value + 0.055) * 2 ** (1 / 2.4) - 0.055
                    assert_allclose(double(picture).astype(float) / white(dtype), want, atol=STEP[dtype], rtol=0)

    def test_colour_in_a_grey_result_is_weighed_by_rec_709(self):
        with vkfx.Filter("pad=width=9:color=red:anchor=left") as pad:
            for dtype in TYPES:
                result = pad(np.zeros((5, 7), dtype))
                self.assertEqual(result.shape, (5, 9))
                assert_allclose(result[:, 8].astype(float) / white(dtype), 0.2126, atol=STEP[dtype], rtol=0)

    def test_a_result_without_alpha_is_laid_over_black(self):
        with vkfx.Filter("pad=width=9:color=#ffffff33:anchor=left") as pad:
            for dtype, channels in itertools.product(TYPES, ((), (3,))):
                with self.subTest(dtype=dtype, channels=channels):
                    result = pad(np.zeros((5, 7, *channels), dtype))
                    assert_allclose(result[:, 8].astype(float) / white(dtype), 0.2, atol=STEP[dtype], rtol=0)

    def test_grey_depth_is_a_plain_number(self):
        with vkfx.Filter("fog=1:color=black") as fog:
            for dtype, channels in itertools.product(TYPES, ((), (3,))):
                with self.subTest(dtype=dtype, channels=channels):
                    depth = np.full((5, 7, *channels), 0.2 * white(dtype), dtype)
                    want = np.exp(-float(depth.flat[0]) / white(dtype))
                    assert_allclose(fog(np.ones((5, 7), "float32"), depth=depth), want, atol=1e-5, rtol=0)

    def test_a_grey_overlay_is_colour(self):
        with vkfx.Filter("blend") as blend:
            for dtype in TYPES:
                overlay = noise((5, 7), dtype)
                assert_array_equal(blend(np.zeros((5, 7, 3), dtype), overlay=overlay), np.dstack([overlay] * 3))

    def test_motion_may_have_two_channels(self):
        picture = noise((24, 32, 4), "float32")
        motion = np.zeros_like(picture)
        motion[..., :2] = 9, -4
        with vkfx.Filter("vectorblur") as blur:
            short = blur.batch(picture[None], motion=motion[None, ..., :2])
            assert_array_equal(short, blur.batch(picture[None], motion=motion[None]))
            self.assertGreater(np.abs(short - picture).mean(), 0.05)

    def test_wrong_arrays(self):
        for wrong, message in (
            (np.zeros((5, 7)), "not an array of float64"),
            (np.zeros((5, 7), bool), "not an array of bool"),
            (None, "not NoneType"),
            ("in.png", "not str"),
            (noise((7,)), r"shape \(7,\)"),
            (noise((5, 7, 2)), r"shape \(5, 7, 2\)"),
            (noise((3, 5, 7)), "height, width, channels"),
            (noise((2, 5, 7, 3)), "shape"),
            (noise((0, 7)), "empty"),
            (np.broadcast_to(np.uint8(0), (2**32 + 1, 1)), "too large"),
            (Tensor(noise((5, 7)), device=2), "CPU"),
            (Tensor(noise((5, 7)).astype(">u2")), "DLPack"),
        ):
            with self.subTest(message), self.assertRaisesRegex(ValueError, "^color .*" + message):
                self.flip(wrong)
