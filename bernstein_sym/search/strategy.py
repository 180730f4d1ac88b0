"""Settles a statement: looks for a proof and for a witness by turns, with more effort each time."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from bernstein_sym.kernel.balls import precision
from bernstein_sym.kernel.certificate import steps
from bernstein_sym.kernel.errors import InvalidCertificate
from bernstein_sym.kernel.facts import Fact
from bernstein_sym.kernel.statement import Statement, Theorem, Verdict, conclude
from bernstein_sym.kernel.terms import FALSE, Term, number, subterms, variable

from .cloud import PRECISION
from .context import FUELS, Context
from .effort import Deadline, OutOfTime, Stuck
from .lemmas import conclusion
from .numbers import exact

Argument: TypeAlias = Callable[[Context, Term], Fact]


@dataclass(frozen=True)
class Outcome:
    theorem: Theorem | None
    reason: str = ""  # why it is open
    unused_givens: tuple[Term, ...] = ()
    used: tuple[Theorem, ...] = ()  # the supplied lemmas that the proof rests on
    holds_where: str = ""
    example: dict[str, Term] | None = None  # a sampled point that seems to meet the givens


def settle(
    statement: Statement, using: Sequence[Theorem] = (), timeout: float = 10, argument: Argument | None = None
) -> Outcome:
    with precision(PRECISION):
        try:
            return _settle(statement, using, Deadline(timeout), argument)
        except OutOfTime:
            return Outcome(None, f"no answer within {timeout:g} s")


def _settle(statement: Statement, using: Sequence[Theorem], deadline: Deadline, argument: Argument | None) -> Outcome:
    context = Context.of(statement.hypotheses, deadline, using)
    context.session.hints = [t for t in subterms(statement.goal) if t.op in ("exp", "log") and t.variables]
    *domain, goal = statement.obligations(Verdict.PROVED, {})
    reason = ""
    for fuel in FUELS:
        if absurd := context.show(FALSE, fuel):
            return Outcome(conclude(statement, Verdict.VACUOUS, [absurd]))
        try:
            facts = [context.need(condition, fuel) for condition in domain]
            facts.append(context.close(argument(context, goal)) if argument else context.need(goal, fuel))
            return Outcome(conclude(statement, Verdict.PROVED, facts))
        except (Stuck, InvalidCertificate) as error:
            reason = str(error)
    return Outcome(None, reason)
