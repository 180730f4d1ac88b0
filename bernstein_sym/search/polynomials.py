"""Signs of polynomials."""

from __future__ import annotations

from collections.abc import Iterator

from .goal import Attempt, Goal


def by_cheap_algebra(goal: Goal) -> Iterator[Attempt]:
    yield from ()


def by_algebra(goal: Goal) -> Iterator[Attempt]:
    yield from ()
