"""Inequalities with room to spare on a bounded region, by the kernel's enclosures."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice, product
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from flint import arb

from bernstein_sym.kernel.balls import enclosure, signs_of_ball
from bernstein_sym.kernel.enclose import MAX_BOXES, enclose
from bernstein_sym.kernel.facts import Fact
from bernstein_sym.kernel.logic import remark
from bernstein_sym.kernel.normal import normal
from bernstein_sym.kernel.terms import NULL, RELATIONS, Term, difference, subterms

from .effort import attempt
from .goal import Attempt, Goal
from .regions import Box, box_around, corners_of

if TYPE_CHECKING:
    from .context import Context

# Work is counted in operations on balls or series, of which a second holds about this many.
WORK_PER_SECOND = 150_000
LITTLE_WORK = 1_000
MAX_CORNERS = 16
_SPENT: WeakKeyDictionary[Context, dict[Term, int]] = WeakKeyDictionary()  # the work that did not suffice


def work_for(fuel: int) -> int:
    return LITTLE_WORK * max(fuel - 4, 1) ** 2 // 8


def _cuts(context: Context, box: Box) -> list[Term]:
    """The givens that cut into the box."""
    names = {x.name for x in box}
    cuts = []
    for term, fact in context.facts.items():
        plain = len(term.variables) == 1 and all(not a.args or not a.variables for a in normal(term).atoms)
        if term.variables <= names and fact.claim.op != "!=" and not (plain and _is_bound(term)):
            cuts.append(fact.claim)
    return cuts


def _is_bound(term: Term) -> bool:
    form = normal(term)
    return all(n <= 1 for atom, n in zip(form.atoms, form.top.degrees(), strict=True) if atom.variables)


def _has_room(formula: Term, box: Box, cuts: Sequence[Term]) -> bool:
    """Whether the formula holds strictly at the corners, and where a variable is 0: the usual tight points."""
    term, allowed = difference(formula), RELATIONS[formula.op] & ~NULL
    places = [[arb(low), arb(high), *([arb(0)] if low < 0 < high else [])] for low, high in box.values()]
    for point in islice(product(*places), MAX_CORNERS):
        balls = dict(zip(box, point, strict=True))
        outside = (not signs_of_ball(enclosure(difference(cut), balls)) & RELATIONS[cut.op] for cut in cuts)
        if signs_of_ball(enclosure(term, balls)) & ~allowed and not any(outside):
            return False
    return True


def enclosed(context: Context, formula: Term, box: Box, cuts: Sequence[Term], work: int) -> Fact:
    """A relation on a box, with the corners and cuts as its givens."""
    size = sum(1 for _ in subterms(formula, *cuts)) + 10
    work = min(work, int(context.deadline.remaining * WORK_PER_SECOND))
    budget = min(max(work // (size * len(box) or 1), 4), MAX_BOXES)
    order = 1 if len(box) > 1 else 6 if work <= 4 * LITTLE_WORK else 12
    fact = enclose(formula, [*corners_of(box), *cuts], 128, order, budget)
    return remark(fact, "boxes", corners_of(box))


def _on_region(context: Context, formula: Term, work: int) -> Fact | None:
    spent = _SPENT.setdefault(context, {})
    if 3 * spent.get(formula, 0) > work or formula.op == "==":
        return None
    box = box_around(context, formula.variables)
    cuts = _cuts(context, box) if box else []
    if not box or not _has_room(formula, box, cuts):
        spent[formula] = MAX_BOXES * WORK_PER_SECOND
        return None
    spent[formula] = work
    fact = attempt(enclosed, context, formula, box, [], work) if not cuts or _has_room(formula, box, []) else None
    fact = fact or (enclosed(context, formula, box, cuts, work) if cuts else None)
    return context.close(fact) if fact else None


def as_written(context: Context, formula: Term, fuel: int) -> Fact | None:
    """Show a relation without simplifying it. This returns at once if it is tight or its region unbounded."""
    suitable = formula.op in RELATIONS and formula.variables
    return attempt(_on_region, context, formula, work_for(fuel)) if suitable else None


def by_few_boxes(goal: Goal) -> Iterator[Attempt]:
    yield partial(_on_region, goal.context, goal.formula, LITTLE_WORK)


def by_many_boxes(goal: Goal) -> Iterator[Attempt]:
    yield partial(_on_region, goal.context, goal.formula, work_for(goal.fuel))
