"""Simple exact numbers near approximate ones."""

from __future__ import annotations

from collections.abc import Iterator

from flint import arb, fmpq

from ..kernel.functions import HALF, exp, log
from ..kernel.terms import PI, Term, number


def exact(ball: arb) -> fmpq:
    """The midpoint of a ball."""
    mantissa, exponent = ball.mid().man_exp()
    return fmpq(mantissa) * fmpq(2) ** int(exponent)


def recognised(ball: arb) -> Iterator[Term]:
    """Simple closed terms that may be the number in a narrow ball."""
    for value, undo in (
        (ball, lambda r: r),
        (ball / arb.pi(), lambda r: r * PI),
        (ball.log(), exp),
        (ball.exp(), log),
        (ball * ball, lambda r: r**HALF if ball > 0 else -(r**HALF)),
    ):
        if value.is_finite() and abs(value) < 10**6 and value.rad() < 1e-9:
            guess = simplest_between(value.lower(), value.upper())
            if guess.q < 1000:
                yield undo(number(guess))


def simplest_between(first: arb | fmpq, second: arb | fmpq) -> fmpq:
    """The fraction with the least denominator between two numbers, ends included."""
    low, high = sorted(exact(end) if isinstance(end, arb) else end for end in (first, second))
    if low <= 0 <= high:
        return fmpq(0)
    if high < 0:
        return -simplest_between(-high, -low)
    wholes = []
    while low.ceil() > high:
        wholes.append(low.floor())
        low, high = 1 / (high - wholes[-1]), 1 / (low - wholes[-1])
    result = fmpq(low.ceil())
    for whole in reversed(wholes):
        result = whole + 1 / result
    return result
