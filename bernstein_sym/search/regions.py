"""A box with rational corners around the region that a context describes."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, TypeAlias

from flint import arb, fmpq

from bernstein_sym.kernel.balls import enclosure
from bernstein_sym.kernel.functions import rational
from bernstein_sym.kernel.terms import Term, number, relation, variable

from .numbers import exact, simplest_between

if TYPE_CHECKING:
    from .context import Context

Range: TypeAlias = tuple[fmpq | None, fmpq | None]
Box: TypeAlias = dict[Term, tuple[fmpq, fmpq]]
MARGIN = fmpq(1, 10**12)


def outward(ball: arb, lower: bool, margin: fmpq = MARGIN) -> fmpq | None:
    """A simple number just beyond one end of a ball."""
    end = ball.lower() if lower else ball.upper()
    if not ball.is_finite() or not abs(end) < 1e300:
        return None
    value = exact(end) if abs(end) > 1e-300 or end.is_zero() else fmpq(-1 if lower else 1, 10**300)
    return simplest_between(value, value + abs(value) * (-margin if lower else margin))


def balls_of(box: Mapping[Term, tuple[fmpq, fmpq]]) -> dict[Term, arb]:
    return {x: arb(low).union(arb(high)) for x, (low, high) in box.items()}


def corners_of(box: Mapping[Term, tuple[fmpq, fmpq]]) -> list[Term]:
    """The formulas that say that a point is in the box."""
    return [relation(x, op, number(end)) for x, ends in box.items() for op, end in zip((">=", "<="), ends, strict=True)]


def range_of(context: Context, x: Term, avoid: frozenset[str] = frozenset()) -> Range:
    """Rational bounds that follow from the bounds on x, and from those on the variables in them."""
    ends: dict[bool, list[fmpq]] = {True: [], False: []}
    bounds = context.bounds(x)
    for bound in sorted(bounds, key=lambda bound: len(bound.value.term.variables)):
        term, end = bound.value.term, None
        if not term.variables:
            end = rational(term)
            end = outward(enclosure(term, {}), bound.lower) if end is None else end
        elif not ends[bound.lower] and term.variables.isdisjoint(avoid):
            box = box_around(context, term.variables, avoid | x.variables)
            ball = enclosure(term, balls_of(box)) if box else None
            end = outward(ball.union(ball + ball.rad() * arb(0, 1e-6)), bound.lower) if ball is not None else None
        if end is not None:
            ends[bound.lower].append(end)
    return max(ends[True], default=None), min(ends[False], default=None)


def box_around(context: Context, names: Iterable[str], avoid: frozenset[str] = frozenset()) -> Box | None:
    box = {}
    for x in map(variable, sorted(names)):
        low, high = range_of(context, x, avoid)
        if low is None or high is None or low > high:
            return None
        box[x] = (low, high)
    return box
