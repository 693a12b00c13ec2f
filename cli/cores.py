"""As many torch threads as there are free cores.

torch's threads spin while they wait for each other. That is fastest on idle cores, and many times slower on busy ones.
"""

import time

import psutil

_SHORTEST_LOOK = 0.2  # seconds; the system counts idle time in hundredths
_NEARLY_FREE = 0.7  # of a core


class Cores:
    """Make one before torch is imported, and the time that takes is its first look."""

    def __init__(self) -> None:
        self._since, self._spare = time.monotonic(), _spare_seconds()
        self._most: int | None = None

    def take_free(self) -> None:
        import torch

        self._most = self._most or torch.get_num_threads()
        if (now := time.monotonic()) - self._since >= _SHORTEST_LOOK:
            spare = _spare_seconds()
            free = int((spare - self._spare) / (now - self._since) + 1 - _NEARLY_FREE)
            torch.set_num_threads(max(1, min(free, self._most)))
            self._since, self._spare = now, spare


def _spare_seconds() -> float:
    """Idle, or used by this process, on the cores that it may use. macOS lets it use them all."""
    cores = psutil.cpu_times(percpu=True)
    allowed = getattr(psutil.Process(), "cpu_affinity", lambda: range(len(cores)))()
    return time.process_time() + sum(core.idle for number, core in enumerate(cores) if number in allowed)
