"""Shares the writing of a page among the cores, where forking lets a worker have the lesson for nothing."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress

from ..running import workers

_inherited: list[Callable[[int], str]] = []
_TICK_SECONDS = 0.1


def _run(place: int) -> str:
    return _inherited[-1](place)


def written(write: Callable[[int], str], count: int, jobs: int, timeout: float) -> list[str | None]:
    """`write(0)`, `write(1)` and so on. None where a worker ran out of time."""
    if not workers.forks():
        return [write(place) for place in range(count)]
    workers.stop_idle()  # they were forked before there was anything to inherit
    _inherited.append(write)
    texts: list[str | None] = [None] * count
    waiting, busy = list(range(count))[::-1], dict[workers.Worker, int]()
    try:
        while waiting or busy:
            while waiting and len(busy) < jobs:
                busy[worker := workers.hire()] = waiting.pop()
                worker.submit(_run, busy[worker], timeout=timeout)
            for worker in workers.finished(busy, _TICK_SECONDS):
                with suppress(workers.WorkerFailed):
                    texts[busy[worker]] = worker.result()
                del busy[worker]
                workers.release(worker)
    finally:
        _inherited.pop()
        for worker in busy:
            worker.stop()
    return texts
