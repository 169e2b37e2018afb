"""Lets a child exit that was forked while a device was open.

A driver's exit handlers join its threads, which the child lacks: with Mesa's, it crashes. So such a child skips the C exit
handlers that it inherited, as multiprocessing's workers do. Python's own cleanup still runs, and the status is kept.
"""

import ctypes as c
import os
import sys

# The ids of the objects that have a device open, or are opening one.
device_owners: set[int] = set()


def _skip_inherited_exit_handlers() -> None:
    if not device_owners:
        return
    libc = c.CDLL(None)
    if hasattr(libc, "on_exit"):  # only glibc gives a handler the status
        # Handlers run from the newest, so these are fflush(NULL) and then _exit(status).
        libc.on_exit(libc["_exit"], None)
        libc["__cxa_atexit"](libc.fflush, None, None)


if sys.platform == "linux":
    os.register_at_fork(after_in_child=_skip_inherited_exit_handlers)
