"""The library's handles for one chain on one device."""

import ctypes as c
from collections import deque
from collections.abc import Iterable
from typing import NamedTuple

from ._arrays import Inputs, Output
from ._fork import device_owners
from ._library import DeviceParams, Handle, check, load

# One frame uploads while another runs and a third downloads.
_JOBS_IN_FLIGHT = 3


class Job(NamedTuple):
    handle: Handle
    output: Output


class Program:
    """A chain, a device and the program that joins them. Its caller must keep calls from overlapping."""

    def __init__(self) -> None:
        self._library = load()
        self._chain = Handle()
        self._device = Handle()
        self._program = Handle()
        self._unrelated = Handle()
        # A job is listed from before its start until after its wait, so no interrupt can free memory that it writes.
        self._jobs: deque[Job] = deque()

    def parse(self, chain: bytes) -> None:
        check(self._library.vkfx_chain_parse(chain, self._chain))

    def open(self, device: bytes | None) -> None:
        device_owners.add(id(self))
        check(self._library.vkfx_device_open(DeviceParams(size=c.sizeof(DeviceParams), name=device), self._device))
        check(self._library.vkfx_program_create(self._device, self._chain, None, self._program))
        check(self._library.vkfx_program_unrelated(self._program, self._unrelated))

    def set(self, effect: bytes, parameter: bytes, values: tuple[float, ...]) -> None:
        index = c.c_size_t()
        check(self._library.vkfx_chain_find(self._chain, effect, index))
        check(self._library.vkfx_chain_set(self._chain, index, parameter, (c.c_double * len(values))(*values), len(values)))

    def reset(self) -> None:
        check(self._library.vkfx_program_reset(self._program))

    def measure(self, inputs: Inputs, *, unrelated: bool) -> tuple[int, int]:
        """Returns the height and the width of the result."""
        program = self._unrelated if unrelated else self._program
        width = c.c_uint32()
        height = c.c_uint32()
        check(self._library.vkfx_program_measure(program, inputs.frames, len(inputs.frames), width, height))
        return height.value, width.value

    def run(self, inputs: Inputs, output: Output) -> None:
        check(self._library.vkfx_program_run(self._program, output.frame, inputs.frames, len(inputs.frames)))
        output.finish()

    def run_unrelated(self, frames: Iterable[tuple[Inputs, Output]]) -> None:
        """Runs frames that share no history, and overlaps them."""
        self._abandon_jobs()  # in case a second interrupt cut the last cleanup short
        try:
            for inputs, output in frames:
                job = Job(Handle(), output)
                self._jobs.append(job)
                count = len(inputs.frames)
                check(self._library.vkfx_program_start(self._unrelated, output.frame, inputs.frames, count, job.handle))
                if len(self._jobs) == _JOBS_IN_FLIGHT:
                    self._finish_oldest_job()
            while self._jobs:
                self._finish_oldest_job()
        finally:
            self._abandon_jobs()

    def _finish_oldest_job(self) -> None:
        check(self._library.vkfx_job_wait(self._jobs[0].handle))
        self._jobs.popleft().output.finish()

    def _abandon_jobs(self) -> None:
        while self._jobs:
            self._library.vkfx_job_wait(self._jobs[0].handle)
            self._jobs.popleft()

    def close(self) -> None:
        """Frees whatever was made. A handle that is null or destroyed only makes a call fail, which is ignored."""
        self._abandon_jobs()
        self._library.vkfx_device_destroy(self._device)
        self._library.vkfx_chain_destroy(self._chain)
        device_owners.discard(id(self))
