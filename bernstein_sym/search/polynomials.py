"""Signs of polynomials in atoms."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from .goal import Attempt, Goal
from .algebra.univariate import in_one_unknown


def by_cheap_algebra(goal: Goal) -> Iterator[Attempt]:
    moving = [atom for atom in goal.ratio.atoms if atom.variables]
    if len(moving) == 1:
        yield partial(in_one_unknown, goal, moving[0])


def by_algebra(goal: Goal) -> Iterator[Attempt]:
    yield from ()
