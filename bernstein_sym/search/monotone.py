"""Derivative chains: isolate an atom, differentiate it away, and go to where the function is least."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING

from flint import arb

from ..kernel.calculus import limit_keeps_order, monotone
from ..kernel.domain import regularity
from ..kernel.facts import Fact
from ..kernel.functions import PRIMITIVES
from ..kernel.logic import instantiate, remark, tautology
from ..kernel.normal import derivative, normal
from ..kernel.ratio import Ratio
from ..kernel.terms import ANY_SIGN, NULL, POSITIVE, Term, apply, fresh, number, relation, substitute, subterms

from .effort import FULL, QUICK, ROUTINE, Stuck, attempt
from .forms import UNIT, coefficients, degree, factorise, grouped, is_zero, product_of, top_of, variables_of
from .goal import Attempt, Goal
from .limits import limit_of
from .numbers import simplest_between
from .signs import Bound, Shape, evident, plus, shape_of, times
from .solving import dips, special_points, zeros
from .splitting import off_boundary

if TYPE_CHECKING:
    from .context import Context

TRANSCENDENTAL_SLOPES = ("exp", "sin", "cos", "pow")  # these stay in their own derivatives
MAX_MONOMIALS = 400


def _at(body: Term, x: Term, point: Term) -> Term:
    return substitute(body, {x.name: point})


def _along(
    context: Context, body: Term, x: Term, region: Sequence[Term], ends: tuple[Term, Term], op: str, fuel: int
) -> Fact:
    """body(high) op body(low), where both ends meet the bounds on x in `region`. Side conditions stay open."""
    parameters = context.apart_from(x)
    inside = context.only([*parameters, *(Term(bound.op[0], bound.args) for bound in region)])
    slope = inside.need(relation(apply("Derivative", x, body, x), op, 0), fuel)
    smooth = [inside.need(condition, ROUTINE) for condition in regularity(body, x.variables, True)]
    needed = regularity(body, x.variables, False)
    continuous = [context.only([*parameters, *region]).need(condition, ROUTINE) for condition in needed]
    return monotone(slope, smooth, continuous, *ends)


def _far_side(context: Context, x: Term, lower: bool) -> list[Term]:
    return [bound.formula(x) for bound in context.bounds(x) if bound.lower != lower]


def monotone_between(context: Context, body: Term, x: Term, low: Term, high: Term, op: str, effort: int = FULL) -> Fact:
    """body(high) op body(low), from the sign of the derivative in x between them. Either end may be x itself."""
    region = []
    for end, side in ((low, ">="), (high, "<=")):
        if end is x:
            region += _far_side(context, x, side == "<=")
        elif x.name in end.variables:
            t = fresh("t", names_in(context, body, low, high))
            return monotone_between(context, _at(body, x, t), t, low, high, op, effort)
        else:
            region.append(relation(x, side, end))
    return context.close(_along(context, body, x, region, (low, high), op, effort))


def names_in(context: Context, *terms: Term) -> frozenset[str]:
    return frozenset[str]().union(*[term.variables for term in (*context.givens, *terms)])


@dataclass
class Slope:
    """The goal is divisor * body, with a divisor that seems positive."""

    goal: Goal
    x: Term
    divisor: Ratio
    body: Term
    slope: Ratio
    cost: float

    def descend(self, context: Context, end: Term | None, lower: bool, moving: Term | None = None) -> Fact:
        """Show the goal from the body's value, or limit, at its lower or upper end; None is infinity.

        With `moving`, the slope's sign is shown for that new variable between the end and x only.
        """
        goal, x = self.goal, self.x
        if x in context.solved:
            return context.need(goal.formula, goal.fuel)
        divisor = context.aside(relation(self.divisor.term, ">", 0))
        if divisor is None:
            here = Goal(context, goal.ratio, goal.op, goal.fuel)
            edges = [(y, bound.value.term) for y in goal.variables for bound in context.bounds(y)]
            at_fault = [y for y, end in edges if context.cloud.vanishes(_at(self.divisor.term, y, end))]
            boundary = next((edge for y in (*at_fault, x) for edge in off_boundary(here, y)), None)
            if boundary and (fact := boundary()):
                return fact
            raise Stuck("the divisor may vanish")
        attained = end is not None and context.cloud.finite(_at(self.body, x, end))
        if attained or (end is not None and not context.cloud.size):
            shape = self._from_value(context, end or x, lower, moving or x)
        else:
            shape = self._from_limit(context, end, lower, moving or x)
        fact = context.close(context.claimed(goal.formula, times(shape_of(divisor), shape)))
        return fact

    def _rise(
        self, context: Context, t: Term, near: list[Term], ends: tuple[Term, Term], lower: bool, op: str
    ) -> Shape:
        """The body at x less the body at a point nearer to the end, which are `ends` in that order."""
        far = _far_side(context, t, lower) if t is self.x else [relation(t, "<=" if lower else ">=", self.x)]
        body, order = _at(self.body, self.x, t), ends[::-1] if lower else ends
        fact = _along(context, body, t, [*near, *far], order, op if lower else op.replace(">", "<"), self.goal.fuel)
        return shape_of(fact) if lower else shape_of(fact).negated()

    def _start(self, context: Context, value: Term) -> tuple[Fact, str]:
        """The sign at the end, and how steep the slope must then be."""
        goal = self.goal
        if goal.strict and not context.cloud.vanishes(value):
            if fact := context.show(relation(value, ">", 0), goal.fuel):
                return fact, ">="
        return context.need(relation(value, ">=", 0), goal.fuel), goal.op

    def _from_value(self, context: Context, end: Term, lower: bool, t: Term) -> Shape:
        start, op = self._start(context, _at(self.body, self.x, end))
        if op == ">" and not context.aside(relation(self.x, ">" if lower else "<", end)):
            raise Stuck("the goal may be tight at the end")
        rise = self._rise(context, t, [relation(t, ">=" if lower else "<=", end)], (self.x, end), lower, op)
        return plus(rise, shape_of(start))

    def _from_limit(self, context: Context, end: Term | None, lower: bool, t: Term) -> Shape:
        x, y = self.x, fresh("y", names_in(context, self.body, t))
        moved = _at(self.body, x, y)
        place = ((y, moved), "-oo" if lower else "oo") if end is None else ((y, moved, end), "+" if lower else "-")
        inward = ">" if lower else "<"
        if end is not None and not context.aside(relation(x, inward, end)):
            boundary = Goal(context, self.goal.ratio, self.goal.op, self.goal.fuel).split_three_ways(x - end)
            divisor = shape_of(context.need(relation(self.divisor.term, ">", 0), ROUTINE))
            return times(shape_of(boundary), divisor.power(-1))
        outward = -1 if lower else 1
        approach = [number(outward * 2**k) if end is None else end + (x - end) / 2**k for k in (30, 90)]
        near_end, nearer = (apply("Abs", _at(self.body, x, point)) for point in approach)
        if context.cloud.direction(nearer - 2 * near_end - 1) > 0:
            raise Stuck("the limit seems to be infinite")
        room = None
        if len(self.goal.variables) > 1:  # how near is near enough then depends on the other variables
            room = x - end if end else 1 / x if context.show(relation(x, "<" if lower else ">", 0), QUICK) else None
        convergence = limit_of(context, Term("Limit", *place), room)
        start, op = self._start(context, convergence.claim.args[1])
        near = [] if end is None else [relation(t, inward, end)]
        # For a strict inequality, go to the limit from a point that is already nearer to the end.
        point = x if op == ">=" else (x + end) / 2 if end is not None else x - 1 if lower else x + 1
        between = context.given(relation(y, "<" if lower else ">", point), *(_at(bound, t, y) for bound in near))
        rise = self._rise(context, t, near, (point, y), lower, ">=")
        order = between.close(between.claimed(relation(moved, "<=", _at(self.body, x, point)), rise.negated()))
        shapes = [shape_of(limit_keeps_order(convergence, order)).negated(), shape_of(start)]
        return plus(*shapes, *([self._rise(context, t, near, (x, point), lower, op)] if point is not x else []))

    def to_bound(self, lower: bool) -> Fact:
        """The slope has one sign, so go to the bound on that side; if there are two, to whichever binds."""
        context = self.goal.context
        bounds = [bound for bound in context.bounds(self.x) if bound.lower == lower]
        best = _binding(context, bounds)
        if len(best) > 1:
            for bound in best:
                value = _at(self.body, self.x, bound.value.term)
                if context.cloud.direction(value) > 0 and (
                    fact := attempt(self.descend, context, bound.value.term, lower)
                ):
                    return fact
            return self.goal.split_at(best[0].value.term, best[1].value.term)
        return self.descend(context, best[0].value.term if best else None, lower)

    def to_valley(self, point: Term) -> Fact:
        sides = [relation(self.x, "<=", point), relation(self.x, ">=", point)]
        split = tautology(apply("or", *sides), [])
        context = self.goal.context
        return context.by_cases(
            self.goal.formula, split, lambda c: self.descend(c, point, c is context.given(sides[1]))
        )

    def to_both_ends(self) -> Fact:
        """If the slope changes sign once, from rising to falling, the body is least at an end."""
        context, x = self.goal.context, self.x
        sides = [relation(self.slope.term, "<=", 0), relation(self.slope.term, ">=", 0)]
        t = fresh("t", names_in(context, self.body))

        def branch(case: Context) -> Fact:
            lower = case is context.given(sides[1])
            bounds = _binding(context, [bound for bound in context.bounds(x) if bound.lower == lower])
            return self.descend(case, bounds[0].value.term if bounds else None, lower, t)

        return context.by_cases(self.goal.formula, tautology(apply("or", *sides), []), branch)


def _binding(context: Context, bounds: list[Bound]) -> list[Bound]:
    """The bounds that no other is seen to beat."""
    kept: list[Bound] = []
    for bound in bounds:
        gains = [
            context.cloud.direction((bound.value - other.value).term) * (1 if bound.lower else -1) for other in kept
        ]
        if -1 not in gains:
            kept = [other for other, gain in zip(kept, gains, strict=True) if gain == 0] + [bound]
    return kept


def _complexity(polynomial: Ratio, x: Term) -> float:
    """Roughly, how many more derivatives it will take to be rid of the functions; those of x count most."""
    size = len(polynomial.top) / 10 + int(polynomial.top.total_degree()) / 4 + 3 * len(variables_of(polynomial))
    functions = [atom for atom in polynomial.atoms if atom.args and atom.variables]
    own = [atom for atom in functions if x.name in atom.variables]
    return size + sum(_weight(polynomial, atoms) / 2 for atoms in (functions, own) if atoms)


def _weight(polynomial: Ratio, functions: list[Term]) -> float:
    nested = sum(part.op in PRIMITIVES and bool(part.variables) for part in subterms(*functions))
    degrees = sum(3 + int(coefficient.top.total_degree()) / 2 for coefficient, _ in grouped(polynomial, functions))
    return 6 * len(functions) + 10 * nested + degrees


def _divisors(polynomial: Ratio, x: Term) -> list[Ratio]:
    functions = [atom for atom in polynomial.atoms if atom.args and x.name in atom.variables]
    candidates = [coefficients(polynomial, atom)[-1] for atom in functions if atom.op not in TRANSCENDENTAL_SLOPES]
    if functions and degree(polynomial, x):
        candidates.append(coefficients(polynomial, x)[-1])
    lasting = [atom for atom in functions if atom.op in TRANSCENDENTAL_SLOPES]
    groups = grouped(polynomial, lasting) if lasting else []
    for coefficient, monomial in groups if len(groups) <= 4 else (groups[0], groups[-1]):
        candidates += [monomial, coefficient * monomial]
    if not functions and degree(polynomial, x) > 1:
        candidates += [Ratio.of_atom(x) ** k for k in (1, degree(polynomial, x))]
    moving = [product_of(pair for pair in factorise(c)[1] if x.name in pair[0].term.variables) for c in candidates]
    return list({divisor.term: divisor for divisor in (*moving, UNIT)}.values())


def _derivative(context: Context, body: Term, x: Term) -> Ratio:
    return context.simplify(derivative(body, x.name).term).ratio


def _slopes(goal: Goal) -> list[Slope]:
    """The ways to differentiate the goal, those with the simplest derivatives first."""
    context, slopes = goal.context, []
    for x in goal.variables if len(goal.ratio.top) <= MAX_MONOMIALS else ():
        for divisor in _divisors(goal.ratio, x):
            divisor = -divisor if context.seeming_direction(divisor) < 0 else divisor
            body = (goal.ratio / divisor).term
            slope = attempt(_derivative, context, body, x)
            if slope and not is_zero(slope):
                rest = [factor for factor, power in factorise(top_of(slope))[1] if power % 2]
                cost = sum(_complexity(factor, x) for factor in rest if len(factor.top) > 1)
                slopes.append(Slope(goal, x, divisor, body, slope, cost + len(divisor.atoms) / 2))
    return sorted(slopes, key=lambda slope: slope.cost)


def _noted(slope: Slope, argument: Attempt) -> Fact | None:
    fact = argument()
    return remark(fact, "monotone", [slope.body, slope.x, slope.divisor.term]) if fact else None


def _split_where_tight(goal: Goal, x: Term, point: Term) -> Fact:
    if goal.strict and not any(fact.claim.op == "!=" for fact in goal.context.facts.values()):
        goal.final = len(goal.variables) == 1
        raise Stuck("the goal is tight at a point, so it is not strict")
    return goal.split_at(x, point)


def _awkwardness(point: Term) -> float:
    return point.size + sum(part.value.height_bits() / 8 for part in subterms(point) if part.op == "number")


def _holds_along(goal: Goal, x: Term) -> bool:
    """Whether the goal still seems true when all that is kept of x is its bounds."""
    context = goal.context
    facts = [fact for term, fact in context.facts.items() if x.name in term.variables and fact.claim.op != "!="]
    if all(context.signs.bounds_from(fact, x) for fact in facts):
        return True
    bounded = context.only([*context.apart_from(x), *(bound.formula(x) for bound in context.bounds(x))])
    return not bounded.cloud.contradicts(relation(goal.ratio.term, ">=", 0))


def _plans(slope: Slope) -> Iterator[tuple[float, Attempt]]:
    """Ways to go on from one derivative, each with what it adds to the cost."""
    goal, x = slope.goal, slope.x
    context, cloud = goal.context, goal.context.cloud
    if not _holds_along(goal, x):
        return
    split = 0 if len(goal.variables) == 1 else 18  # a split makes the bounds harder to see
    for point in zeros(context, slope.divisor, x) if cloud.signs(slope.divisor.term) != POSITIVE else ():
        if cloud.signs(x - point) | NULL == ANY_SIGN:
            yield 10 + split + _awkwardness(point), partial(goal.split_at, x, point)
    if context.seeming_direction(slope.divisor) > 0:
        direction = cloud.direction(slope.slope.term) or context.signs.of(slope.slope).direction
        if direction:
            ends = [bound.value.term for bound in context.bounds(x) if bound.lower == (direction > 0)]
            plain = any(cloud.finite(_at(slope.body, x, end)) for end in ends)
            yield (0 if plain else 12), partial(_noted, slope, partial(slope.to_bound, direction > 0))
            if len(goal.variables) == 1 and slope.divisor is UNIT and cloud.size > 2:
                # Samples may have missed a turn, or the slope be as hard as the goal: halve the range.
                points = sorted(cloud.values(x), key=arb.mid)
                middle = simplest_between(points[cloud.size // 3], points[2 * cloud.size // 3])
                yield 30, partial(goal.split_at, x, number(middle))
            return
        turns = zeros(context, top_of(slope.slope), x)
        for point in dict.fromkeys([*turns, *special_points(context, goal.ratio, x)]):
            pattern = cloud.direction(slope.slope.term * (x - point))
            if cloud.signs(x - point) | NULL != ANY_SIGN:
                continue
            likely = pattern or point in turns or point.size > 1
            stationary = likely and cloud.vanishes(_at(top_of(slope.slope).term, x, point))
            if stationary and cloud.contradicts(relation(point, "==", point)):
                edges = (edge for y in goal.variables if y.name in point.variables for edge in off_boundary(goal, y))
                yield from ((4, edge) for edge in islice(edges, 1))
            elif stationary and pattern > 0:
                yield 2 + _awkwardness(point) / 4, partial(_noted, slope, partial(slope.to_valley, point))
                yield 12 + _awkwardness(point), partial(goal.split_at, x, point)  # it may lie outside the region
                return
            elif stationary:
                yield (6 if pattern else 20 + split) + _awkwardness(point) / 2, partial(goal.split_at, x, point)
        if len(goal.variables) > 1:
            for factor, power in factorise(slope.slope)[1]:
                if power % 2 and x.name not in factor.term.variables and not context.seeming_direction(factor):
                    yield 14, partial(goal.split_at, factor.term)
                    return
            if (bend := attempt(derivative, slope.slope.term, x.name)) and cloud.direction(bend.term) < 0:
                yield 10, partial(_noted, slope, slope.to_both_ends)
    if len(goal.variables) == 1:
        for point in dips(context, slope.slope.term, x) if slope.divisor is UNIT else ():
            if cloud.vanishes(_at(slope.body, x, point)):
                yield -slope.cost, partial(_split_where_tight, goal, x, point)
        for point in _cuts(slope):
            yield 14, partial(goal.split_at, x, point)


def _cuts(slope: Slope) -> Iterator[Term]:
    """Points that cut off an end at which boxes would fail, and near which the slope keeps its sign."""
    x, context = slope.x, slope.goal.context
    columns = [context.cloud.values(term) for term in (x, slope.slope.term, slope.divisor.term)]
    rows = sorted(zip(*columns, strict=True), key=lambda row: row[0].mid())
    signs = [(point, value > 0, divisor > 0) for point, value, divisor in rows if value > 0 or value < 0]
    for lower, inward in ((True, signs), (False, signs[::-1])):
        ends = [bound.value.term for bound in context.bounds(x) if bound.lower == lower]
        if ends and context.cloud.direction(_at(slope.goal.ratio.term, x, ends[0])) > 0:
            continue
        run = next((i for i, row in enumerate(inward) if row[1:] != inward[0][1:]), 0)
        if run:
            near: arb = inward[max(run - 4, 0)][0]
            far: arb = inward[max(run - 2, 0)][0] if run > 2 else near + (inward[run][0] - near) / 8
            yield number(simplest_between(near, far))


def _ranked(goal: Goal) -> Iterator[tuple[float, Attempt]]:
    """All plans in order of cost. A derivative is examined only when no cheaper plan is waiting."""
    waiting: list[tuple[float, Attempt]] = []
    cloud, tried = goal.context.cloud, set()
    for slope in _slopes(goal):
        while waiting and waiting[0][0] <= slope.cost:
            yield waiting.pop(0)
        waiting += [(slope.cost + extra, plan) for extra, plan in attempt(list, _plans(slope)) or ()]
        if slope.x not in tried and not cloud.direction(slope.slope.term):
            tried.add(slope.x)
            for point in special_points(goal.context, goal.ratio, slope.x):
                inner = cloud.signs(slope.x - point) | NULL == ANY_SIGN
                if inner and cloud.vanishes(_at(goal.ratio.term, slope.x, point)):
                    waiting.append((slope.cost + 9, partial(_split_where_tight, goal, slope.x, point)))
        waiting.sort(key=lambda plan: plan[0])
    yield from waiting


def _distinct(goal: Goal) -> Iterator[Attempt]:
    seen = set()
    for _, plan in _ranked(goal):
        key = (plan.func, *map(id, plan.args))  # type: ignore[attr-defined]
        if key not in seen:
            seen.add(key)
            yield plan


def by_likely_slopes(goal: Goal) -> Iterator[Attempt]:
    goal.slopes = _distinct(goal)
    for _, plan in zip(range(2), goal.slopes, strict=False):
        yield plan


def by_other_slopes(goal: Goal) -> Iterator[Attempt]:
    yield from goal.slopes
