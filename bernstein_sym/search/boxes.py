"""Enclosures on boxes."""

from __future__ import annotations

from collections.abc import Iterator

from .goal import Attempt, Goal


def by_few_boxes(goal: Goal) -> Iterator[Attempt]:
    yield from ()


def by_many_boxes(goal: Goal) -> Iterator[Attempt]:
    yield from ()
