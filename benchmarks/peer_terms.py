"""Claims in the form that the other provers' encodings start from. Nothing here uses bernstein_sym.

A term is a Fraction, a variable's name, or a tuple (operator, *arguments).
"""

from __future__ import annotations

import ast
import math
import operator
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from fractions import Fraction as Q
from functools import partial, reduce
from typing import Any, TypeAlias

Term: TypeAlias = Any
Rule: TypeAlias = Callable[[Term], Term]
Tactic: TypeAlias = Callable[[], str]  # gives "proved", "refuted" or "open"

SYMBOLS: dict[type, str] = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "^"}
SYMBOLS |= {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!="}
ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
ZERO, ONE, TWO = Q(0), Q(1), Q(2)


class Unsupported(Exception):
    """The prover has no way to state the claim."""


@dataclass
class Claim:
    goal: Term  # relations are (op, left, right) with op one of < <= == !=
    givens: list[Term]
    integers: set[str]

    @property
    def variables(self) -> list[str]:
        return sorted({t for relation in (self.goal, *self.givens) for t in subterms(relation) if isinstance(t, str)})

    @property
    def margin(self) -> Term:
        return ("-", self.goal[2], self.goal[1])

    def uses(self, operators: Collection[str]) -> bool:
        return any(isinstance(t, tuple) and t[0] in operators for r in (self.goal, *self.givens) for t in subterms(r))

    def rewritten(self, *rules: Rule) -> Claim:
        goal, *givens = (reduce(rewrite, rules, relation) for relation in (self.goal, *self.givens))
        return Claim(goal, givens, self.integers)


def subterms(term: Term) -> Iterator[Term]:
    yield term
    for argument in term[1:] if isinstance(term, tuple) else ():
        yield from subterms(argument)


def rewrite(term: Term, rule: Rule) -> Term:
    return rule((term[0], *(rewrite(a, rule) for a in term[1:])) if isinstance(term, tuple) else term)


def is_whole(term: Term) -> bool:
    return isinstance(term, Q) and term.denominator == 1


def fold(term: Term) -> Term:
    match term:
        case ("neg", Q() as a):
            return -a
        case ("+" | "-" | "*" | "/" as op, Q() as a, Q() as b) if op != "/" or b:
            return ARITHMETIC[op](a, b)
        case ("^", Q() as a, b) if a and is_whole(b) and abs(b) <= 1000:
            return a**b
        case ("^", ("exp", Q(numerator=1, denominator=1)), b):
            return ("exp", b)
        case ("factorial", n) if is_whole(n) and 0 <= n <= 1000:
            return Q(math.factorial(int(n)))
    return term


def relations(text: str) -> list[Term]:
    def term(node: ast.expr) -> Term:
        match node:
            case ast.Constant():
                return Q(str(ast.get_source_segment(text, node)))
            case ast.Name(id=name):
                return {"E": ("exp", ONE), "pi": ("pi",)}.get(name, name)
            case ast.UnaryOp(op=op, operand=operand):
                return ("neg", term(operand)) if isinstance(op, ast.USub) else term(operand)
            case ast.BinOp(left=left, op=op, right=right):
                return (SYMBOLS[type(op)], term(left), term(right))
            case ast.Call(func=ast.Name(id="Min" | "Max" as name), args=args):
                return reduce(lambda a, b: (name, a, b), map(term, args))
            case ast.Call(func=ast.Name(id=name), args=args):
                return (name, *map(term, args))
        raise Unsupported

    tree: Any = ast.parse(text, mode="eval").body
    sides = [rewrite(term(side), fold) for side in (tree.left, *tree.comparators)]
    chain = zip((SYMBOLS[type(op)] for op in tree.ops), sides, sides[1:], strict=False)
    return [(op.replace(">", "<"), b, a) if ">" in op else (op, a, b) for op, a, b in chain]


def replaced(old: Term, new: Term, term: Term) -> Term:
    return new if term == old else term


def read(row: dict[str, Any]) -> Claim:
    """The row's claim, with `v == term` substituted and strict bounds on integers made weak."""
    givens = [relation for text in row["given"] for relation in relations(text.strip())]
    claim = Claim(relations(row["claim"].strip())[0], givens, set(row.get("integers", [])))
    for index in reversed(range(len(givens))):
        op, a, b = claim.givens[index]
        if op == "==" and isinstance(a, str) and a not in claim.integers and a not in subterms(b):
            del claim.givens[index]
            claim = claim.rewritten(partial(replaced, a, b), fold)
        elif op == "<" and all(is_whole(side) or side in claim.integers for side in (a, b)):
            claim.givens[index] = ("<=", a, b - 1) if is_whole(b) else ("<=", fold(("+", a, ONE)), b)
    return claim


def by_exp(term: Term) -> Term:
    match term:
        case ("sinh" | "cosh" as name, x):
            return ("/", ("-" if name == "sinh" else "+", ("exp", x), ("exp", ("neg", x))), TWO)
        case ("tanh", x):
            return ("-", ONE, ("/", TWO, ("+", ("exp", ("*", TWO, x)), ONE)))
    return term


def by_roots(term: Term, highest: int = 2) -> Term:
    """Leaves only natural powers, roots up to the `highest`, and ("pow", a, b) for the rest."""
    match term:
        case ("^", a, Q() as b) if b < 0:
            return ("/", ONE, by_roots(("^", a, -b), highest))
        case ("^", a, Q() as b) if b.denominator <= highest and b.numerator <= 200:
            root = {1: a, 2: ("sqrt", a)}.get(b.denominator, ("root", Q(b.denominator), a))
            return root if b.numerator == 1 else ("^", root, Q(b.numerator))
        case ("^", a, b):
            return ("pow", a, b)
        case ("ceiling", x):
            return ("neg", ("floor", ("neg", x)))
    return term


def by_log(term: Term) -> Term:
    match term:
        case ("pow", a, b):
            if isinstance(a, Q) and a <= 0:
                raise Unsupported
            return ("exp", ("*", b, ("log", a)))
    return term
