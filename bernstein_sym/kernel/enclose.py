"""The rules that rest on Arb."""

from __future__ import annotations

from .balls import MAX_PRECISION, enclosure, precision, signs_of_ball
from .errors import require
from .facts import Sequent, rule
from .terms import RELATIONS, Term, difference


@rule
def evaluate(goal: Term, bits: int) -> Sequent:
    """If the enclosure of a - b at this precision has the sign that  a ~ b  asks for, then  |- a ~ b."""
    require(2 <= bits <= MAX_PRECISION, f"evaluate: the precision is at most {MAX_PRECISION} bits")
    with precision(bits):
        signs = signs_of_ball(enclosure(difference(goal), {}))
    require(not signs & ~RELATIONS[goal.op], "evaluate: the enclosure may have another sign")
    return (), goal
