"""The rules that rest on Arb."""

from __future__ import annotations

from collections.abc import Sequence

from flint import arb, fmpq

from .balls import MAX_PRECISION, enclosure, precision, signs_of_ball
from .errors import require
from .facts import Sequent, rule
from .taylor import Box, Ranges
from .terms import RELATIONS, Term, difference, ordered

MAX_BOXES, MAX_ORDER, MAX_BOX_PRECISION = 200_000, 40, 4096


@rule
def evaluate(goal: Term, bits: int) -> Sequent:
    """If the enclosure of a - b at this precision has the sign that  a ~ b  asks for, then  |- a ~ b."""
    require(2 <= bits <= MAX_PRECISION, f"evaluate: the precision is at most {MAX_PRECISION} bits")
    with precision(bits):
        signs = signs_of_ball(enclosure(difference(goal), {}))
    require(not signs & ~RELATIONS[goal.op], "evaluate: the enclosure may have another sign")
    return (), goal


@rule
def enclose(goal: Term, givens: Sequence[Term], bits: int, order: int, budget: int) -> Sequent:
    """G |- a ~ b,  if on each piece of a box the enclosures show  a ~ b,  or that one of the relations G fails.

    The box is made by those givens that read  x >= p  and  x <= q,  for a variable x and numbers p and q.
    It is bisected into at most `budget` pieces, with Taylor forms of this order.
    """
    within = 2 <= bits <= MAX_BOX_PRECISION and 1 <= order <= MAX_ORDER and budget <= MAX_BOXES
    require(within, f"enclose: the limits are {MAX_BOX_PRECISION} bits, order {MAX_ORDER} and {MAX_BOXES} boxes")
    whole, cuts = _region(givens)
    term, allowed = difference(goal), RELATIONS[goal.op]
    tests = [(term, ~allowed), *[(difference(cut), RELATIONS[cut.op]) for cut in cuts]]  # the signs to rule out
    pieces = [whole]
    with precision(bits, order + 1):
        while pieces:
            budget -= 1
            require(budget >= 0, "enclose: the budget of boxes is spent")
            box = pieces.pop()
            ranges = Ranges(box, order)
            if any(not signs_of_ball(enclosure(part, ranges.whole)) & signs for part, signs in tests):
                continue
            failing = (not signs_of_ball(enclosure(part, ranges.centre)) & ~signs for part, signs in tests)
            require(not all(failing), "enclose: the relation fails at a point")
            if any(not signs_of_ball(ranges.of(part)) & signs for part, signs in tests):
                continue
            # A given may fail on a face and yet hold inside, so a box with cuts is only ever halved.
            slopes = {} if cuts else {x: ranges.slope(term, x) for x in box}
            face = _worst_face(box, slopes, goal.op)
            pieces += [face] if face != box else _halves(box, whole, slopes, bits)
    return givens, goal


def _region(givens: Sequence[Term]) -> tuple[Box, list[Term]]:
    """The box, and the other givens."""
    lows: dict[Term, fmpq] = {}
    highs: dict[Term, fmpq] = {}
    cuts = []
    for given in givens:
        if given.op in (">=", "<=") and given.args[0].op == "variable" and given.args[1].op == "number":
            (lows if given.op == ">=" else highs)[given.args[0]] = given.args[1].value
        else:
            cuts.append(given)
    require(lows.keys() == highs.keys(), "enclose: a variable is bounded on one side only")
    require(all(lows[x] <= highs[x] for x in lows), "enclose: the box is empty")
    return {x: (lows[x], highs[x]) for x in ordered(lows)}, cuts


def _worst_face(box: Box, slopes: dict[Term, arb], op: str) -> Box:
    """Where a term is monotone in a variable, an inequality need only be shown at one end."""
    face = dict(box)
    for x, slope in slopes.items():
        if op[0] in "<>" and (slope >= 0 or slope <= 0):
            end = box[x][0 if (slope >= 0) == (op[0] == ">") else 1]
            face[x] = (end, end)
    return face


def _halves(box: Box, whole: Box, slopes: dict[Term, arb], bits: int) -> list[Box]:
    """Halve the variable that moves the term most, or failing that the one that has been halved least."""
    shares = {x: (high - low) / (whole[x][1] - whole[x][0]) for x, (low, high) in box.items() if low < high}
    require(shares and min(shares.values()) * 2**bits > 1, "enclose: the relation is too close to call")
    x = max(shares, key=shares.__getitem__)
    if len(shares) > 1 and slopes and all(slopes[y].is_finite() for y in shares):
        x = max(shares, key=lambda y: (slopes[y].rad() * (box[y][1] - box[y][0])).mid())
    low, high = box[x]
    return [{**box, x: (low, (low + high) / 2)}, {**box, x: ((low + high) / 2, high)}]
