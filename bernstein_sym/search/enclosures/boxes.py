"""Inequalities with room to spare on a bounded region, by the kernel's enclosures."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice, product
from math import inf
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from flint import fmpq

from ...kernel.balls import signs_of_ball
from ...kernel.enclose import MAX_BOXES, enclose
from ...kernel.facts import Fact
from ...kernel.functions import HALF
from ...kernel.logic import congruence, remark
from ...kernel.normal import normal
from ...kernel.taylor import Ranges
from ...kernel.terms import NULL, RELATIONS, Term, difference, relation, subterms, transform
from ..algebra.known import either
from ..effort import ROUTINE, attempt
from ..forms import binomial_in, is_polynomial
from ..goal import Attempt, Goal
from .regions import Box, box_around, corners_of
from ..signs import plus, shape_of

if TYPE_CHECKING:
    from ..context import Context

# Work is counted in operations on balls or series, of which a second holds at least this many.
WORK_PER_SECOND = 150_000
LITTLE_WORK = 1_500
BITS = 160
MAX_CORNERS = 16
_SPENT: WeakKeyDictionary[Context, dict[Term, float]] = WeakKeyDictionary()  # the work that did not suffice


def work_for(fuel: int) -> int:
    return LITTLE_WORK * max(fuel - 3, 4) ** 2 // 8


def _cuts(context: Context, names: frozenset[str]) -> list[Term]:
    """The givens on these variables that are more than bounds."""
    cuts = []
    for term, fact in context.facts.items():
        form = normal(term)
        degrees = [n for atom, n in zip(form.atoms, form.top.degrees(), strict=True) if atom.variables]
        if term.variables <= names and fact.claim.op != "!=" and not (is_polynomial(form) and degrees == [1]):
            cuts.append(fact.claim)
    return cuts


def has_room(formula: Term, box: Box, cuts: Sequence[Term] = ()) -> bool:
    """Whether a relation holds strictly at the corners, and where a variable is 0: the usual tight points."""
    term, allowed = difference(formula), RELATIONS[formula.op] & ~NULL
    places = [[low, high, *([fmpq(0)] if low < 0 < high else [])] for low, high in box.values()]
    for point in islice(product(*places), MAX_CORNERS):
        ranges = Ranges({x: (value, value) for x, value in zip(box, point, strict=True)}, 1)
        if signs_of_ball(ranges.plain(term)) & ~allowed and signs_of_ball(ranges.of(term)) & ~allowed:
            if all(signs_of_ball(ranges.plain(difference(cut))) & RELATIONS[cut.op] for cut in cuts):
                return False
    return True


def enclosed(context: Context, formula: Term, box: Box, cuts: Sequence[Term], work: int) -> Fact:
    """A relation on a box, with the corners and cuts as its givens."""
    size = sum(1 for _ in subterms(formula, *cuts)) + 10
    work = min(work, int(context.deadline.remaining * WORK_PER_SECOND))
    budget = min(max(work // (size * len(box) or 1), 8), MAX_BOXES)
    order = 1 if len(box) > 1 else 8 if work <= 4 * LITTLE_WORK else 16
    corners = corners_of(box)
    return remark(enclose(formula, [*corners, *cuts], BITS, order, budget), "boxes", corners)


def _on_branches(context: Context, formula: Term, box: Box, cuts: list[Term], work: int) -> Fact:
    """An equation would cut the box to a sliver, so solve it for a variable where it gives that variable's square."""
    for cut in [cut for cut in cuts if cut.op == "=="]:
        form = normal(cut.args[0])
        for x in [x for x in box if x in form.atoms and is_polynomial(form)]:
            if (parts := binomial_in(form, x)) and parts[1] == 2 and not parts[0].atoms:
                root, others = (-parts[2] / parts[0]).term ** HALF, [other for other in cuts if other is not cut]
                branch = partial(_on_branch, context, formula, box, others, work // 2, x, root)
                return context.by_cases(formula, either(relation(x, ">=", 0)), branch)
    return context.close(enclosed(context, formula, box, cuts, work))


def _on_branch(context: Context, formula: Term, box: Box, cuts: list[Term], work: int, x: Term, root: Term, case: Context) -> Fact:
    value = root if case is context.given(relation(x, ">=", 0)) else -root
    equation = case.need(relation(x, "==", value), ROUTINE)
    rest, others = {y: ends for y, ends in box.items() if y is not x}, [cut for cut in cuts if x.name not in cut.variables]
    fact = _on_branches(context, transform(formula, {x: value}.get), rest, others, work)
    change = congruence(difference(formula), [equation])
    return case.close(case.claimed(formula, plus(shape_of(fact), shape_of(change))))


def on_region(context: Context, formula: Term, work: int) -> Fact | None:
    spent = _SPENT.setdefault(context, {})
    if 3 * spent.get(formula, 0) > work or formula.op == "==":
        return None
    box = box_around(context, formula.variables, thorough=work > LITTLE_WORK)
    cuts = _cuts(context, formula.variables) if box else []
    if not box or not has_room(formula, box, cuts):
        spent[formula] = inf if box else work
        return None
    fact = None
    if not cuts or has_room(formula, box):
        fact = attempt(enclosed, context, formula, box, [], work // (1 + len(cuts)))
    if cuts and not fact:
        fact = attempt(_on_branches, context, formula, box, cuts, work)
    spent[formula] = 0 if fact else work
    return context.close(fact) if fact else None


def as_written(context: Context, formula: Term, fuel: int) -> Fact | None:
    """Show a relation without simplifying it. This returns at once if it is tight or its region unbounded."""
    suitable = formula.op in RELATIONS and formula.variables
    return attempt(on_region, context, formula, work_for(fuel)) if suitable else None


def by_few_boxes(goal: Goal) -> Iterator[Attempt]:
    yield partial(on_region, goal.context, goal.formula, LITTLE_WORK)


def by_many_boxes(goal: Goal) -> Iterator[Attempt]:
    yield partial(on_region, goal.context, goal.formula, work_for(goal.fuel))
