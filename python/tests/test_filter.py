"""Histories, parameters, batches, threads and lifetimes."""

import pickle
import sys
import threading
import unittest
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from support import noise

import vkfx
from vkfx._library import Handle, load

BLACK = np.zeros((5, 7, 4), "float32") + np.float32([0, 0, 0, 1])
WHITE = np.ones((5, 7, 4), "float32")
ERROR_HANDLE = 2


def level(picture):
    return float(picture[2, 3, 0])


class Calls(unittest.TestCase):
    def test_history_runs_from_call_to_call_and_past_a_batch(self):
        with vkfx.Filter("motionblur=0.5") as trail:
            self.assertEqual(level(trail(WHITE)), 1)
            self.assertEqual(level(trail.batch(BLACK[None])[0]), 0)
            self.assertEqual(level(trail(color=BLACK)), 0.5)
            trail.reset()
            self.assertEqual(level(trail(BLACK)), 0)

    def test_values_are_kept_and_pickled(self):
        dim = vkfx.Filter("color")
        dim.set("Color", "brightness", 0.125)
        dim.set("color", "brightness", np.float32(0.5))
        self.assertEqual(level(dim(WHITE)), 0.5)
        dim.set("COLOR", "brightness", 0.25)
        with self.assertRaisesRegex(RuntimeError, "brightness"):
            dim.set("color", "brightness", -1)
        with self.assertRaises(TypeError):
            dim.set("color", "brightness", "1")
        self.assertEqual(level(dim.batch(WHITE[None])[0]), 0.25)
        self.assertEqual(level(pickle.loads(pickle.dumps(dim))(WHITE)), 0.25)

    def test_failures_come_at_first_use_and_stay(self):
        misspelt = vkfx.Filter("color")
        misspelt.set("color", "brihgtness", 1)
        for wrong, message in (
            (vkfx.Filter("gausian"), "did you mean"),
            (vkfx.Filter("copy", device="no such card"), "no such card"),
            (misspelt, "brihgtness"),
        ):
            self.assertRaisesRegex(RuntimeError, message, wrong.open)
            self.assertRaisesRegex(vkfx.Error, message, wrong, WHITE)
        self.assertRaisesRegex(vkfx.Error, "depth", vkfx.Filter("fog"), WHITE)
        self.assertRaisesRegex(ValueError, "null", vkfx.Filter, "copy\0,flip")

    def test_a_device_is_chosen_by_argument_and_then_by_environment(self):
        with mock.patch.dict("os.environ", VKFX_DEVICE="no such card"):
            self.assertRaisesRegex(vkfx.Error, "no such card", vkfx.Filter("copy").open)
            self.assertEqual(level(vkfx.Filter("copy", device=0)(WHITE)), 1)

    def test_closing_and_collecting_free_the_device(self):
        closed, dropped = vkfx.Filter("copy").open(), vkfx.Filter("copy").open()
        devices = [closed._program._device, dropped._program._device]
        closed.close()
        closed.close()
        del dropped
        self.assertEqual([load().vkfx_device_destroy(device) for device in devices], [ERROR_HANDLE] * 2)
        self.assertRaisesRegex(RuntimeError, "closed", closed, WHITE)


class Batches(unittest.TestCase):
    def test_each_result_is_a_new_filters(self):
        chain = "fog,autoexposure,motionblur,grain,scale=14"
        pictures = noise((5, 5, 7, 3), "float32") * np.float32([0.01, 9, 1, 0.1, 3]).reshape(5, 1, 1, 1)
        depths = 20 * noise((5, 5, 7), "float32")
        with vkfx.Filter(chain) as used:
            used(pictures[1], depth=depths[1])
            results = used.batch(pictures, depth=depths)
        assert_array_equal(results, [vkfx.Filter(chain)(p, depth=z) for p, z in zip(pictures, depths, strict=True)])

    def test_shapes(self):
        with vkfx.Filter("crop=0/0/3/2") as crop:
            for shape in (0, 5, 7, 3), (1, 5, 7), (70, 5, 7, 1):
                assert_array_equal(crop.batch(noise(shape)), noise(shape)[:, :2, :3], strict=True)
            self.assertRaisesRegex(ValueError, "N, height", crop.batch, noise((5, 7)))
            with self.assertRaisesRegex(ValueError, "2 pictures, but depth has 3"):
                crop.batch(noise((2, 5, 7)), depth=noise((3, 5, 7)))

    def test_jobs_overlap_and_none_outlives_an_interrupt(self):
        pictures = noise((5, 5, 7, 4))
        library = load()
        start, wait = library.vkfx_program_start, library.vkfx_job_wait
        calls, jobs = [], []

        def spy(name, function, failure, fail_at):
            def call(*arguments):
                result = function(*arguments)
                calls.append(name)
                jobs.append(Handle(arguments[-1].value))
                if len(calls) == fail_at:
                    raise failure
                return result

            return call

        with vkfx.Filter("flip") as flip:
            for fail_at in range(1, 11):
                failure = (KeyboardInterrupt, MemoryError)[fail_at % 2]
                calls.clear()
                spies = {
                    "vkfx_program_start": spy("s", start, failure, fail_at),
                    "vkfx_job_wait": spy("w", wait, failure, fail_at),
                }
                with mock.patch.multiple(library, **spies), self.assertRaises(failure):
                    flip.batch(pictures)
                self.assertEqual({wait(job) for job in jobs}, {ERROR_HANDLE})
            self.assertEqual("".join(calls[:10]), "ssswswswww")
            assert_array_equal(flip.batch(pictures), pictures[:, :, ::-1])


class Threads(unittest.TestCase):
    def test_threads_share_a_filter_while_its_size_changes(self):
        with vkfx.Filter("scale=8:filter=nearest") as scale:

            def work(index):
                picture = np.full((4, 4, 4), index, "float32")
                picture[..., 3] = 1
                scale.set("scale", "width", 8 + index % 3)
                result = scale(picture) if index % 2 else scale.batch([picture] * 4)
                assert_allclose(result[..., 0], index)

            with ThreadPoolExecutor(4) as pool:
                list(pool.map(work, range(24)))

    def test_other_threads_run_during_a_call(self):
        self.addCleanup(sys.setswitchinterval, sys.getswitchinterval())
        sys.setswitchinterval(1000)  # so that a thread runs only when the other releases the GIL
        library = load()
        run = library.vkfx_program_run
        entered = threading.Event()
        events, tries = [], []

        def spy(*arguments):
            entered.set()
            while not events and len(tries) < 1000:
                tries.append(run(*arguments))
            events.append("returned")
            return 0

        other = threading.Thread(target=lambda: entered.wait() and events.append("other"), daemon=True)
        other.start()
        with mock.patch.object(library, "vkfx_program_run", spy):
            vkfx.Filter("copy")(WHITE)
        self.assertEqual(events, ["other", "returned"])
