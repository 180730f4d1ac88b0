"""Orders the methods that show the sign of a ratio, and shares the fuel among their attempts."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..kernel.facts import Fact
from ..kernel.logic import cases, tautology
from ..kernel.ratio import Ratio
from ..kernel.terms import NEGATIVE, NULL, POSITIVE, RELATIONS, relation

from . import boxes, changes, estimates, givens, integers, inversion, lemmas, monotone, polynomials, splitting
from .effort import FULL, QUICK, attempt
from .forms import Factors, constant, factorise
from .goal import Goal, Method
from .signs import Shape, evident, shape_of, times

if TYPE_CHECKING:
    from .context import Context

PENALTY = 2  # for an attempt that opened subgoals and failed

# The first attempt that one of these offers is the only one made: it loses nothing.
PREPARATIONS: tuple[Method, ...] = (splitting.by_piecewise_parts, splitting.by_assumed_alternatives)
INEQUALITY_METHODS: tuple[Method, ...] = (
    lemmas.by_instances,
    givens.by_fewer_givens,
    givens.by_solved_givens,
    polynomials.by_cheap_algebra,
    changes.by_naming_functions,
    changes.by_removing_roots,
    inversion.by_promising_inverses,
    changes.by_symmetry,
    boxes.by_few_boxes,
    estimates.by_asymptotic_series,
    monotone.by_likely_slopes,
    estimates.by_known_facts,
    polynomials.by_algebra,
    integers.by_small_cases,
    inversion.by_other_inverses,
    changes.by_new_variables,
    monotone.by_other_slopes,
    integers.by_induction,
    estimates.by_tangents,
    givens.by_contraposition,
    splitting.by_boundaries,
    boxes.by_many_boxes,
)
# A comparison of constants that Arb does not decide is most likely an equality.
CLOSED_METHODS: tuple[Method, ...] = (lemmas.by_instances, inversion.by_promising_inverses, inversion.by_other_inverses)


def solve(context: Context, ratio: Ratio, op: str, fuel: int) -> Shape | None:
    """A shape for a simplified ratio that shows `ratio op 0`."""
    shape = context.signs.of(ratio)
    if shape.fits(op):
        return shape
    if fuel <= QUICK or not shape.signs & RELATIONS[op] or not ratio.atoms:
        return _absurd(context, ratio, op, fuel)
    if context.cloud.contradicts(relation(ratio.term, op, 0)):
        return None
    if absurd := _absurd(context, ratio, op, fuel):
        return absurd
    goal = Goal(context, ratio, op, fuel - 1)
    if fact := polynomials.at_once(goal):
        return shape_of(fact)
    for prepare in PREPARATIONS:
        for preparation in prepare(goal):
            return _shape(attempt(preparation))
    found = _shape(attempt(_equation, goal)) if op == "==" else _by_factors(goal)
    return found or _shape(_first(Goal(context, ratio, op, fuel - 1), (integers.by_each_value,)))


def _shape(fact: Fact | None) -> Shape | None:
    return shape_of(fact) if fact else None


def _absurd(context: Context, ratio: Ratio, op: str, fuel: int) -> Shape | None:
    """Where no sample point meets the givens, they may contradict one another."""
    absurd = fuel > QUICK and not context.cloud.size and attempt(givens.contradiction, context, fuel - 1)
    return shape_of(cases(relation(ratio.term, op, 0), absurd, [])) if absurd else None


def _equation(goal: Goal) -> Fact | None:
    if fact := _first(goal, (lemmas.by_instances, estimates.by_known_facts)):
        return fact
    term, context = goal.ratio.term, goal.context
    return tautology(goal.formula, [context.need(relation(term, op, 0), goal.fuel) for op in (">=", "<=")])


def _by_factors(goal: Goal) -> Shape | None:
    """Show the sign of each factor; where one changes sign, split there."""
    context, strict = goal.context, not RELATIONS[goal.op] & NULL
    content, factors = factorise(goal.ratio)
    shapes = [context.signs.of(factor) for factor, _ in factors]
    open_places = []
    for i, (factor, power) in enumerate(factors):
        signs = shapes[i].power(power).signs
        if (strict and signs & NULL) or (goal.op != "!=" and signs & NEGATIVE and signs & POSITIVE):
            open_places.append(i)
    directions = {i: shapes[i].direction or context.cloud.direction(factors[i][0].term) for i in open_places}
    unseen = [i for i in open_places if not directions[i]]
    if len(unseen) == 1 and goal.op != "!=" and not context.cloud.signs(factors[unseen[0]][0].term) & ~NULL:
        # Samples say nothing of this factor, so it must have the sign that the others leave for it.
        odd = [directions.get(i, shapes[i].direction) for i, (_, k) in enumerate(factors) if k % 2 and i != unseen[0]]
        directions[unseen.pop()] = (-1) ** (odd.count(-1) + (content < 0) + (goal.op[0] == "<"))
    elif not unseen and goal.op != "!=":
        odd = [directions.get(i, shapes[i].direction) for i, (_, k) in enumerate(factors) if k % 2]
        if (odd.count(-1) + (content < 0) + (goal.op[0] == "<")) % 2:
            return _vanishing(goal, factors, shapes)
    if unseen:
        return _shape(_first(goal, (splitting.at_sign_changes([factors[i][0] for i in unseen]),)))
    for i in open_places:
        factor, power = factors[i]
        op = ">" if strict or power < 0 else ">="
        if op == ">" and context.session.side_depth and factor.term in context.facts and shapes[i].direction:
            return None  # just that much is assumed of it, so it is likely to vanish somewhere
        oriented = factor if directions[i] > 0 else -factor
        if not (fact := _inequality(Goal(context, oriented, op, goal.fuel, whole=goal.ratio))):
            return None
        shape = shape_of(fact) if directions[i] > 0 else shape_of(fact).negated()
        context.remember(context.close(context.stated(shape, factor.term)))
        shapes[i] = shape
    context.signs.forget()
    return times(evident(constant(content).term), *(s.power(k) for s, (_, k) in zip(shapes, factors, strict=True)))


def _vanishing(goal: Goal, factors: Factors, shapes: list[Shape]) -> Shape | None:
    """The factors give the wrong sign, so the goal can hold only because one of them is zero."""
    for (factor, power), shape in zip(factors, shapes, strict=True):
        if power > 0 and shape.direction and goal.op[1:] and goal.context.cloud.vanishes(factor.term):
            if fact := _inequality(Goal(goal.context, -factor if shape.direction > 0 else factor, ">=", goal.fuel)):
                zero = goal.context.signs.both(
                    shape, shape_of(fact).negated() if shape.direction > 0 else shape_of(fact)
                )
                return times(zero, evident((goal.ratio / factor).term))
    return None


def _inequality(goal: Goal) -> Fact | None:
    session = goal.context.session
    key, fuel = (frozenset(goal.context.formulas), goal.formula), goal.fuel
    if session.failed.get(key, -1) >= fuel:
        return None
    session.goals += 1
    session.failed[key] = 2 * FULL  # it may not rest on itself
    try:
        fact = _first(goal, INEQUALITY_METHODS if goal.variables else CLOSED_METHODS)
    finally:
        del session.failed[key]
    if not fact:
        session.failed[key] = fuel
    if not fact and not session.side_depth and (not session.left or goal.formula.size < session.left[1].size):
        session.left = (goal.context, goal.formula)
    return fact


def _first(goal: Goal, methods: Sequence[Method]) -> Fact | None:
    session = goal.context.session
    for method in methods:
        offers = method(goal)
        while offer := attempt(next, offers, None):
            session.deadline.check()
            before = session.goals
            if fact := attempt(offer):
                return fact
            if goal.final:
                return None
            if session.goals > before:
                goal.fuel -= PENALTY
                if goal.fuel < 0:
                    return None
    return None
