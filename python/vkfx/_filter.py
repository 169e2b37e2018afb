"""Filter, the package's interface."""

import array
import os
import threading
from collections.abc import Iterator
from typing import TypeVar

import numpy as np

from ._arrays import COLOR, Array, Inputs, Output, Pixels, as_array
from ._library import Error, encode, is_inherited, load
from ._program import Program

_Self = TypeVar("_Self", bound="Filter")


class Filter:
    """A chain of effects, such as "bloom,vignette=0.4", to call on pictures.

    device is an index or part of a name, as `vkfx devices` lists them. The default is VKFX_DEVICE, or else the best GPU.

    Nothing is loaded or checked until the first use. Any thread may call any method, and calls on one Filter take turns.
    A pickled or copied Filter has the chain, the device and the values from set, but no history.
    """

    def __init__(self, chain: str, *, device: int | str | None = None) -> None:
        self._start_unopened()
        self._chain = encode(chain, "the chain")
        self._device = None if device is None else encode(str(device), "the device")
        self._values: dict[tuple[bytes, bytes], tuple[float, ...]] = {}

    def _start_unopened(self) -> None:
        self._program: Program | None = None
        self._closed = False
        self._locks: dict[int, threading.RLock] = {}

    def _lock(self) -> "threading.RLock":
        """Returns this process's lock. One that came through a fork may be held by a thread that did not."""
        return self._locks.setdefault(os.getpid(), threading.RLock())

    def _opened(self) -> Program:
        """Returns the program, which it makes on first use. The caller holds the lock."""
        self._check_not_closed()
        load()  # which refuses a forked child
        if self._program is not None:
            return self._program
        program = Program()
        try:
            program.parse(self._chain)
            for (effect, parameter), values in self._values.items():
                program.set(effect, parameter, values)
            program.open(self._device or os.fsencode(os.environ.get("VKFX_DEVICE", "")))
        except BaseException:
            program.close()
            raise
        self._program = program
        return program

    def _check_not_closed(self) -> None:
        if self._closed:
            raise Error("the Filter is closed")

    def open(self: _Self) -> _Self:
        """Loads the library, reads the chain and opens the device now, so that their errors come here. Returns the Filter."""
        with self._lock():
            self._opened()
        return self

    def __call__(self, color: Pixels, **auxiliary: Pixels) -> Array:
        """Runs the next frame of a sequence, and returns a new array with color's type and channels.

        Auxiliary inputs go by name, as in depth=z.
        """
        pictures = {name: as_array(pixels, name, batch=False) for name, pixels in {COLOR: color, **auxiliary}.items()}
        inputs = Inputs(pictures)
        with self._lock():
            program = self._opened()
            size = program.measure(inputs, unrelated=False)
            result = np.empty(size + pictures[COLOR].shape[2:], pictures[COLOR].dtype)
            program.run(inputs, Output(result))
        return result

    def batch(self, color: Pixels, **auxiliary: Pixels) -> Array:
        """Runs unrelated pictures, which lie along the first axis of each array, with their transfers overlapped.

        Each result is what a new Filter would give. This Filter's own history is left alone.
        """
        stacks = {name: as_array(pixels, name, batch=True) for name, pixels in {COLOR: color, **auxiliary}.items()}
        count = len(stacks[COLOR])
        for name, stack in stacks.items():
            if len(stack) != count:
                raise ValueError(f"the batch has {count} pictures, but {name} has {len(stack)}")

        # Only a batch that is empty needs a blank picture to measure.
        first = Inputs({name: stack[0] if count else np.zeros(stack.shape[1:], stack.dtype) for name, stack in stacks.items()})

        def frames(results: Array) -> Iterator[tuple[Inputs, Output]]:
            for index, result in enumerate(results):
                inputs = Inputs({name: stack[index] for name, stack in stacks.items()}) if index else first
                yield inputs, Output(result)

        with self._lock():
            program = self._opened()
            size = program.measure(first, unrelated=True)
            results = np.empty((count, *size, *stacks[COLOR].shape[3:]), stacks[COLOR].dtype)
            program.run_unrelated(frames(results))
        return results

    def set(self, effect: str, parameter: str, *values: float) -> None:
        """Gives numbers to a parameter of the first effect of that name, from the next frame on.

        A vector is three numbers, a colour is sRGB and alpha from 0 to 1, a switch is 0 or 1, and a choice is its index.
        Before the first use they are only noted, and are checked with the chain.
        """
        key = (encode(effect, "the effect").lower(), encode(parameter, "the parameter"))
        numbers = tuple(array.array("d", values))
        with self._lock():
            self._check_not_closed()
            if self._program is not None:
                self._opened().set(*key, numbers)
            # The latest goes last. The dict is replaced, so that pickling needs no lock and a copy shares nothing that changes.
            earlier = {other: given for other, given in self._values.items() if other != key}
            self._values = {**earlier, key: numbers}

    def reset(self) -> None:
        """Forgets the history of the frames so far, as at a cut."""
        with self._lock():
            self._check_not_closed()
            if self._program is not None:
                self._opened().reset()

    def close(self) -> None:
        """Frees the device, after any call that another thread is making. Collecting the Filter does that too."""
        with self._lock():
            self._closed = True
            if self._program is not None and not is_inherited():
                self._program.close()
            self._program = None

    def __enter__(self: _Self) -> _Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __del__(self) -> None:
        if getattr(self, "_program", None) is None:
            return
        # At exit, a daemon thread may have been stopped in the middle of a call.
        lock = self._lock()
        if lock.acquire(blocking=False):
            try:
                self.close()
            finally:
                lock.release()

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name not in ("_program", "_closed", "_locks")}

    def __setstate__(self, state: dict[str, object]) -> None:
        self._start_unopened()
        vars(self).update(state)
