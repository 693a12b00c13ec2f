"""Giving freed memory back. glibc keeps what a dense verse has used, which can be 140 MB, for good."""

import ctypes

import psutil

# An ordinary verse needs less than this, so it finds its pages ready and is no slower.
_SLACK = 32 * 2**20

_trim = getattr(ctypes.CDLL(None), "malloc_trim", lambda _: 0)  # other C libraries have no need of it


class Heap:
    def __init__(self) -> None:
        self._process = psutil.Process()
        self._resting = 0

    def trim_if_grown(self) -> None:
        if self._process.memory_info().rss > self._resting + _SLACK:
            _trim(0)
            self._resting = self._process.memory_info().rss
