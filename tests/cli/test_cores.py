from types import SimpleNamespace

import torch

from cli import cores


def test_threads_follow_the_cores_that_are_free(monkeypatch):
    machine, taken = SimpleNamespace(now=0, spare=0), []
    monkeypatch.setattr(cores, "time", SimpleNamespace(monotonic=lambda: machine.now))
    monkeypatch.setattr(cores, "_spare_seconds", lambda: machine.spare)
    monkeypatch.setattr(torch, "get_num_threads", lambda: taken[-1] if taken else 4)
    monkeypatch.setattr(torch, "set_num_threads", taken.append)
    watcher = cores.Cores()

    for seconds, free in ((1, 0.4), (1, 1.9), (0.05, 0), (1, 1.4), (1, 16)):
        machine.now += seconds
        machine.spare += seconds * free
        watcher.take_free()

    assert taken == [1, 2, 1, 4]
