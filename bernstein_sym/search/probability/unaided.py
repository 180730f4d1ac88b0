"""The named methods that search tries by itself, when the author gives no argument."""

from __future__ import annotations

from itertools import permutations

from ...kernel.facts import Fact
from ...kernel.functions import rational
from ...kernel.probability.binding import canonical
from ...kernel.probability.language import body_at
from ...kernel.terms import Term, apply, fresh, relation, subterms, transform
from ..effort import ROUTINE, Stuck
from . import methods
from .comparison import finish, is_probability, mean_of, sides
from .instances import instance_at
from .reals import atoms
from .scope import LIGHT, Scope, maybe, same_measure


def _by_independence(scope: Scope, goal: Term) -> Fact:
    return methods.through(scope, goal, methods.factorised, "a product", Scope.prove)


def _by_comparing_means(scope: Scope, goal: Term) -> Fact:
    """Set each mean in the goal against its own bounds, and against each other one: directly, or by convexity."""
    means = [atom for atom in atoms(goal) if atom.op == "Expect" and not is_probability(atom)][:4]
    facts: list[Fact | None] = []
    for mean in means:
        facts += methods.range_of_mean(scope, mean, body_at(mean, scope.inside(mean)[1].x))
    for one, other in permutations(means, 2):
        inner, m = scope.inside(one)
        if not same_measure(m, other):
            continue
        value, whole = canonical(body_at(one, m.x)), canonical(body_at(other, m.x))
        for order in (relation(value, "<=", whole), relation(-value, "<=", whole)):
            facts.append(maybe(lambda: mean_of(scope, inner.surely(inner.prove(order, LIGHT)))))  # noqa: B023
        x = fresh("x", inner.names)
        function = transform(whole, lambda part: part if m.is_constant(part) else x if part is value else None)  # noqa: B023
        if x.name in function.variables and m.is_constant(function):
            facts.append(maybe(methods.jensen, scope, m.like, function, x, value))
    if not any(facts):
        raise Stuck("a subgoal is not shown", goal)
    return finish(scope, goal, *filter(None, facts))


def _by_induction(scope: Scope, goal: Term) -> Fact:
    """On a whole number that ends a sum, from the least value that the givens allow it."""
    ends = {part.args[3] for part in subterms(goal) if part.op in ("Sum", "Product")}
    for fact in scope.of_kind("<=", ">=")[::-1]:
        start, n = sides(fact.claim)
        if n in ends and rational(start) is not None and apply("integer", n) in scope.facts:
            shown = methods.by_induction(scope, methods.up_to(scope, goal, n, start), Scope.prove, Scope.prove)
            scope.learn(*(instance_at(scope, each, n) for each in shown))
            return scope.prove(goal, ROUTINE)
    raise Stuck("a subgoal is not shown", goal)


def unaided(scope: Scope, goal: Term) -> Fact:
    scope.work.resorts = [methods.by_union, _by_independence, _by_comparing_means]
    try:
        return scope.prove(goal)
    except Stuck:
        if fact := maybe(_by_induction, scope, goal):
            return fact
        raise
