"""Loading, forking and exiting, each in a new interpreter."""

import os
import signal
import subprocess
import sys
import textwrap
import unittest

PRELUDE = """
import multiprocessing, os, sys, threading
import numpy as np
import vkfx

picture = np.ones((5, 7), "float32")
dim = vkfx.Filter("color")
dim.set("color", "brightness", 0.5)

def attempt(work):
    try:
        print(work(), flush=True)
    except vkfx.Error as error:
        print(error, flush=True)

def fork_while_locked():
    held = threading.Event()
    def hold():
        with dim._lock():
            held.set()
            threading.Event().wait()
    threading.Thread(target=hold, daemon=True).start()
    held.wait()
    if os.fork():
        print("status", os.waitstatus_to_exitcode(os.wait()[1]))
        sys.exit()
"""


class Processes(unittest.TestCase):
    def run_script(self, script, **environment):
        command = [sys.executable, "-W", "ignore::DeprecationWarning", "-c", PRELUDE + textwrap.dedent(script)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        with subprocess.Popen(command, env=os.environ | environment, start_new_session=True, **pipes) as process:
            try:
                printed, errors = process.communicate(timeout=120)
            except subprocess.TimeoutExpired:
                os.killpg(process.pid, signal.SIGKILL)
                raise
        self.assertEqual((process.returncode, errors), (0, ""))
        return printed.splitlines()

    def test_nothing_is_loaded_before_first_use(self):
        script = """
            import pickle
            pickle.loads(pickle.dumps(dim)).close()
            attempt(dim.open)
        """
        (printed,) = self.run_script(script, VKFX_LIBRARY="/missing/libvkfx.so")
        self.assertRegex(printed, "/missing/libvkfx.so.*VKFX_LIBRARY")

    def test_another_library_is_refused(self):
        (printed,) = self.run_script("attempt(dim.open)", VKFX_LIBRARY="libm.so.6")
        self.assertIn("version 2", printed)

    def test_workers(self):
        script = """
            def inherited(picture):
                return dim(picture)
            with multiprocessing.get_context("fork").Pool(2) as pool:
                print(np.mean(pool.map(inherited, [picture] * 2) + pool.map(dim, [picture] * 2)))
            print(dim(picture).mean())
            with multiprocessing.get_context("spawn").Pool(1) as pool:
                print(pool.apply(dim, [picture]).mean())
            with multiprocessing.get_context("fork").Pool(1) as pool:
                attempt(lambda: pool.apply(dim, [picture]))
        """
        printed = self.run_script(script)
        self.assertEqual(printed[:3], ["0.5"] * 3)
        self.assertIn('get_context("spawn")', printed[3])

    def test_a_lock_held_at_a_fork_before_first_use(self):
        self.assertEqual(self.run_script("fork_while_locked(); print(dim(picture).mean())"), ["0.5", "status 0"])

    def test_a_child_forked_after_first_use_fails_and_exits(self):
        script = """
            dim(picture)
            dropped, left = vkfx.Filter("copy").open(), vkfx.Filter("copy").open()
            fork_while_locked()
            attempt(lambda: dim(picture))
            attempt(lambda: dim.batch([picture]))
            attempt(lambda: dim.set("color", "contrast", 1))
            attempt(dim.reset)
            attempt(vkfx.Filter("copy").open)
            dim.close()
            del dropped
            sys.exit(7)
        """
        *messages, status = self.run_script(script)
        self.assertEqual(["forked after" in message for message in messages], [True] * 5)
        self.assertEqual(status, "status 7")

    def test_exit_while_a_daemon_thread_is_calling(self):
        script = """
            called = threading.Event()
            def work():
                while True:
                    dim(picture)
                    called.set()
            threading.Thread(target=work, daemon=True).start()
            print(called.wait())
        """
        self.assertEqual(self.run_script(script), ["True"])
