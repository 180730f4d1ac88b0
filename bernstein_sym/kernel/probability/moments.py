"""Which terms are integrable or bounded, read off their shape by the inequalities of Hölder and Minkowski.

A term has weight w if |t|**(1/w) is integrable, and weight 0 if it is bounded. It then has every greater weight too.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from flint import fmpq

from ..errors import require
from ..facts import Fact, Sequent, givens_of, rule
from ..functions import rational
from ..terms import Term
from .language import Measure, body_at, is_borel

WEIGHTS = {"bounded": fmpq(0), "integrable": fmpq(1)}
BOUNDED = ("Ind", "sin", "cos", "tanh", "atan", "erf", "erfc")
LIKE_SUMS = ("add", "neg", "Abs", "Min", "Max", "floor", "ceiling")
LOCALLY_BOUNDED = ("exp", "sinh", "cosh")


def weights_from(m: Measure, formulas: Iterable[Term]) -> dict[Term, fmpq]:
    """The weights that these formulas give: to their own terms, and to the parts that can be no larger."""
    known: dict[Term, fmpq] = {}
    for formula in formulas:
        require(formula.op in WEIGHTS, "expected a fact that a term is integrable or bounded")
        require(Measure(formula).mean(0) is m.mean(0), "a fact is about another measure")
        require(m.is_constant(formula), "the outcome is free in a fact")
        term, weight = body_at(formula, m.x), WEIGHTS[formula.op]
        while True:
            known[term] = min(weight, known.get(term, weight))
            moving = [arg for arg in term.args if not m.is_constant(arg)]
            power = rational(term.args[1]) if term.op == "pow" else None
            if power is not None and power.q == 1 and power > 0:
                weight /= power
            elif term.op not in ("add", "neg", "Abs"):
                break
            if len(moving) != 1:
                break
            (term,) = moving
    return known


def weight_of(m: Measure, term: Term, known: dict[Term, fmpq]) -> fmpq | None:
    """A weight that the term has, if one can be seen."""
    memo: dict[Term, fmpq | None] = {}

    def weigh(part: Term) -> fmpq | None:
        if part not in memo:
            memo[part] = min((w for w in (known.get(part), by_shape(part)) if w is not None), default=None)
        return memo[part]

    def by_shape(part: Term) -> fmpq | None:
        op, args = part.op, part.args
        if m.is_constant(part) or op in BOUNDED:
            return fmpq(0)
        if op == "div" and m.is_constant(args[1]):
            return weigh(args[0])
        if op in ("pow", "sqrt"):
            power, base = rational(args[1]) if op == "pow" else fmpq(1, 2), weigh(args[0])
            return None if power is None or power < 0 or base is None else base * power
        if op not in (*LIKE_SUMS, *LOCALLY_BOUNDED, "mul"):
            return None
        weights = [w for w in map(weigh, args) if w is not None]
        if len(weights) < len(args) or (op in LOCALLY_BOUNDED and weights[0] != 0):
            return None
        return sum(weights, fmpq(0)) if op == "mul" else max(weights)

    return weigh(term)


@rule
def moment(goal: Term, x: Term, facts: Sequence[Fact]) -> Sequent:
    """If each  Gi |- integrable(ti)  or  Gi |- bounded(ti),  and these give t a weight of at most 1, then
    G1, ..., Gn |- integrable(t);  and if they give it weight 0,  G1, ..., Gn |- bounded(t).

    All are about one measure, and t is Borel. The variable x is free in none of these claims.
    """
    require(goal.op in WEIGHTS, "moment: the goal is not that a term is integrable or bounded")
    m = Measure(goal, x)
    require(m.is_constant(goal) and is_borel(goal), "moment: the outcome is in use, or the term may not be measurable")
    weight = weight_of(m, body_at(goal, x), weights_from(m, [fact.claim for fact in facts]))
    require(weight is not None and weight <= WEIGHTS[goal.op], f"moment: the term may not be {goal.op}")
    return givens_of(facts), goal
