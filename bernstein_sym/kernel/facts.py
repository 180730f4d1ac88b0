"""Facts, and the one way to make them."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import wraps
from typing import Any, ParamSpec, TypeAlias

from .terms import Term

Arguments = ParamSpec("Arguments")
Sequent: TypeAlias = tuple[Iterable[Term], Term]
RULES: dict[str, Callable[..., Fact]] = {}


class Fact:
    """G |- P: at every point where all the givens G are true, so is the claim P.

    A fact remembers the rule and arguments that made it, which is all that a certificate holds.
    """

    __slots__ = ("arguments", "claim", "givens", "rule")
    givens: frozenset[Term]
    claim: Term
    rule: str
    arguments: tuple[Any, ...]

    def __init__(self) -> None:
        raise TypeError("only a rule makes a fact")

    def __repr__(self) -> str:
        return f"{sorted(map(repr, self.givens))} |- {self.claim!r}"


def rule(derive: Callable[Arguments, Sequent]) -> Callable[Arguments, Fact]:
    """Make a rule of a function that checks its side conditions and returns (givens, claim).

    Its parameters are positional, and annotated with the types that `certificate` can store.
    """
    name = derive.__name__

    @wraps(derive)
    def apply_rule(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Fact:
        frozen = tuple([tuple(item) if isinstance(item, list) else item for item in arguments])
        givens, claim = derive(*arguments, **keywords)
        fact = object.__new__(Fact)
        fact.givens, fact.claim, fact.rule, fact.arguments = frozenset(givens), claim, name, frozen
        return fact

    RULES[name] = apply_rule
    return apply_rule


def givens_of(facts: Iterable[Fact]) -> frozenset[Term]:
    return frozenset[Term]().union(*[fact.givens for fact in facts])
