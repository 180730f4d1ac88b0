"""Witnesses: points where a claim is false or undefined, and points that meet the givens."""

from __future__ import annotations

from ..kernel.balls import precision
from ..kernel.domain import conditions
from ..kernel.statement import Statement, Theorem, Verdict
from ..kernel.terms import FALSE, ONE, RELATIONS, ZERO, Term, difference, substitute

from .context import Context
from .learning import negated
from .region import Point, Setting, resolved
from .scout import PLANS, Scout
from .values import Values
from .witnesses import confirmed, seeming_verdict

# For a statement without variables, by thoroughness.
PRECISIONS = (128, 2048, 16384, 65536)
MAX_LEADS = 3


def find_witness(statement: Statement, context: Context, thoroughness: int) -> Theorem | None:
    """A theorem that the statement is refuted or undefined. The context assumes its hypotheses.

    Thoroughness 0 only looks at the context's samples; each of 1, 2 and 3 takes about ten times the one before.
    """
    if context.contradiction:
        return None
    if not statement.variables:
        return _closed(statement, context, thoroughness)
    if thoroughness:
        return Scout(statement, context, thoroughness).run()
    failures = _sampled_failures(statement, context)
    if not failures:
        return None
    scout = Scout(statement, context, 1)
    return scout.run([_sample(scout, context, place) for place in failures[:MAX_LEADS]])


def _closed(statement: Statement, context: Context, thoroughness: int) -> Theorem | None:
    with precision(PRECISIONS[thoroughness]):
        values = Values()
        verdict = seeming_verdict(statement, values)
    if verdict is None and thoroughness == 1:  # a limit or an integral has no ball, but search may work it out
        verdict = Verdict.REFUTED
    if verdict is Verdict.REFUTED or verdict is Verdict.UNDEFINED:
        return confirmed(statement, verdict, {}, context.deadline)
    return None


def _sampled_failures(statement: Statement, context: Context) -> list[int]:
    """The places in the context's samples at which the claim, or else a condition of its domain, clearly fails."""
    cloud, solved = context.cloud, resolved(context)
    for formula in (statement.goal, *conditions(statement.goal)):
        formula = substitute(formula, solved) if solved else formula
        if formula.op in RELATIONS:
            if not cloud.signs(difference(formula)) & ~RELATIONS[formula.op]:
                continue
        elif not any(cloud.meets(negated(formula))) or formula.op in ("exists", "integer"):
            continue
        return [place for place, fails in enumerate(cloud.meets(negated(formula))) if fails]
    return []


def _sample(scout: Scout, context: Context, place: int) -> Point:
    return tuple(
        Setting(axis.solutions[0]) if axis.solutions else Setting(ZERO, context.cloud.values(axis.x)[place])
        for axis in scout.region.axes
    )


def find_example(statement: Statement, context: Context, thoroughness: int = 1) -> dict[str, Term] | None:
    """A plain exact point at which the kernel has confirmed the givens. The context assumes them."""
    assumed = tuple(given for given in statement.givens if given.op != "always")
    impossible = Statement(FALSE, assumed, statement.integers)
    for level in list(PLANS)[:thoroughness]:
        if theorem := find_witness(impossible, context, level):
            return {name: theorem.witness.get(name, ONE) for name in statement.variables}
    return None
