"""Encodings for cvc5, Z3 and SymPy. Each maps a claim to tactics, which are tried in turn.

No peer is asked to check that the claim is defined, or that its givens can be met.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from fractions import Fraction as Q
from functools import partial
from typing import Any

from .peer_terms import ARITHMETIC, TWO, Claim, Tactic, Term, Unsupported, by_exp, by_log, by_roots, is_whole

TRANSCENDENTAL = {"exp", "log", "pow", "sin", "cos", "tan", "atan", "pi"}
SMT = {op: f"({op} {{}} {{}})" for op in (*ARITHMETIC, "<", "<=")} | {
    op: f"({op} {{}})" for op in ("exp", "sin", "cos")
}
SMT |= {"neg": "(- {})", "==": "(= {} {})", "!=": "(distinct {} {})", "pi": "real.pi", "atan": "(arctan {})"}
SMT |= {"Abs": "(ite (< {0} 0.0) (- {0}) {0})", "Min": "(ite (< {0} {1}) {0} {1})", "Max": "(ite (< {0} {1}) {1} {0})"}
SMT |= {"floor": "(to_real (to_int {}))", "tan": "(/ (sin {0}) (cos {0}))"}


def smt_script(claim: Claim, integers: set[str]) -> tuple[str, bool]:
    """The negated claim, assumed defined; and whether its models are sure to be counterexamples."""
    lines, known, exact = [], {}, integers == claim.integers
    for index, name in enumerate(claim.variables):
        fresh = f"v{index}"
        lines.append(f"(declare-const {fresh} {'Int' if name in integers else 'Real'})")
        known[name] = f"(to_real {fresh})" if name in integers else fresh

    def define(condition: str) -> str:
        name = f"w{len(lines)}"
        lines.append(f"(declare-const {name} Real) (assert {condition.replace('?', name)})")
        return name

    def power(base: str, n: Q) -> str:
        return f"(* 1.0 1.0 {' '.join([base] * int(n))})"

    def encode(term: Term) -> str:
        nonlocal exact
        match term:
            case Q():
                size = f"(/ {abs(term.numerator)}.0 {term.denominator}.0)"
                return size if term >= 0 else f"(- {size})"
            case ("^", a, n):
                return power(text(a), n)
            case ("sqrt", a):
                return text(("root", TWO, a))
            case ("root", n, a):
                return define(f"(and (>= ? 0.0) (= {power('?', n)} {text(a)}))")
            case ("log", a):
                return define(f"(= (exp ?) {text(a)})")
            case ("pow", Q() as a, b) if a > 0:
                return text(by_log(term))
            case ("pow", a, b):
                a, b = text(a), text(b)
                logarithm = define(f"(=> (> {a} 0.0) (= (exp ?) {a}))")
                lines.append(f"(assert (=> (= {a} 0.0) (>= {b} 0.0)))")
                if integers or is_whole(term[2]):
                    exact, rest = False, define("true")  # a negative base may be meant
                else:
                    lines.append(f"(assert (>= {a} 0.0))")
                    rest = "0.0"
                return f"(ite (> {a} 0.0) (exp (* {b} {logarithm})) (ite (= {a} 0.0) (ite (= {b} 0.0) 1.0 0.0) {rest}))"
            case ("/", _, b):
                lines.append(f"(assert (distinct {text(b)} 0.0))")
            case ("tan", a):
                lines.append(f"(assert (distinct (cos {text(a)}) 0.0))")
        if term[0] not in SMT:
            raise Unsupported
        return SMT[term[0]].format(*map(text, term[1:]))

    def text(term: Term) -> str:
        if term not in known:
            known[term] = encode(term)
        return known[term]

    facts = [*map(text, claim.givens), f"(not {text(claim.goal)})"]
    return "\n".join(lines + [f"(assert {fact})" for fact in facts]), exact


def smt(claim: Claim, solve: Callable[[str, str], str], transcendental: bool) -> list[Tactic]:
    claim = claim.rewritten(by_exp, partial(by_roots, highest=12))
    if claim.uses(TRANSCENDENTAL) and not transcendental:
        raise Unsupported

    def attempt(logic: str, script: str, exact: bool) -> str:
        answer = solve(logic, script)
        return "proved" if answer == "unsat" else "refuted" if answer == "sat" and exact else "open"

    def tactic(integers: set[str]) -> Tactic:
        logic = f"QF_N{'I' * bool(integers or claim.uses({'floor'}))}RA{'T' * claim.uses(TRANSCENDENTAL)}"
        return partial(attempt, logic, *smt_script(claim, integers))

    relax = claim.integers and not claim.uses({"pow"})
    return [tactic(set()), tactic(claim.integers)] if relax else [tactic(claim.integers)]


def solve_cvc5(logic: str, script: str) -> str:
    import cvc5  # type: ignore[import-untyped]

    solver = cvc5.Solver(cvc5.TermManager())
    parser = cvc5.InputParser(solver)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, f"(set-logic {logic})\n{script}", "claim")
    while not (command := parser.nextCommand()).isNull():
        command.invoke(solver, parser.getSymbolManager())
    return str(solver.checkSat())


def solve_z3(logic: str, script: str) -> str:
    import z3  # type: ignore[import-untyped]

    solver = z3.SolverFor(logic) if logic == "QF_NRA" else z3.Solver()
    solver.from_string(script)
    return str(solver.check())


def sympy_peer(claim: Claim) -> list[Tactic]:
    import sympy as sp

    operators: dict[str, Any] = ARITHMETIC | {"neg": operator.neg, "^": operator.pow, "pi": lambda: sp.pi}
    operators |= {"<": sp.Lt, "<=": sp.Le, "==": sp.Eq, "!=": sp.Ne}
    op, names = claim.goal[0], claim.variables
    holds = {"<": "positive", "<=": "nonnegative", "==": "zero", "!=": "nonzero"}

    def build(term: Term, values: dict[str, Any]) -> Any:
        if isinstance(term, tuple):
            return (operators.get(term[0]) or getattr(sp, term[0]))(*(build(a, values) for a in term[1:]))
        return values[term] if isinstance(term, str) else sp.Rational(term.numerator, term.denominator)

    def symbol(name: str, **facts: bool) -> Any:
        return sp.Symbol(name, **{"integer" if name in claim.integers else "real": True}, **facts)

    def signed(shift: bool) -> dict[str, Any]:
        """Symbols that carry a sign; with `shift`, x >= c becomes x = c + t and x <= c becomes x = c - t."""
        values = {}
        for side, sign in ((2, 1), (1, -1)):
            for given in claim.givens:
                name, bound = given[side], given[3 - side]
                if given[0] in ("<", "<=") and isinstance(name, str) and name not in values and isinstance(bound, Q):
                    if shift and (is_whole(bound) or name not in claim.integers):
                        values[name] = build(bound, {}) + sign * symbol(name, **{holds[given[0]]: True})
                    elif sign * bound >= 0:
                        values[name] = sign * symbol(name, **{holds["<" if bound else given[0]]: True})
        return {name: values.get(name, symbol(name)) for name in names}

    def verdict(answer: Any) -> str:
        return {True: "proved", False: "refuted"}.get(answer, "open")

    def by_assumptions() -> str:
        margins = list(dict.fromkeys(build(claim.margin, signed(shift)) for shift in (False, True)))
        steps = [lambda e: e, sp.factor, sp.expand, sp.simplify]
        if op == "==":
            steps.append(lambda e: sp.simplify(sp.expand_log(sp.factor(e.rewrite(sp.exp), deep=True))))
        for step in steps:
            for margin in margins:
                if (answer := getattr(step(margin), "is_" + holds[op])) is not None:
                    return verdict(answer)
        return verdict(margins[0].equals(0) or None) if op == "==" else "open"

    def by_ask() -> str:
        values = signed(False)
        facts = sp.And(*(build(given, values) for given in claim.givens))
        return verdict(sp.ask(build(claim.goal, values), facts))

    def on_line() -> tuple[Any, Any, Any]:
        x = sp.Symbol("x", real=True)
        sets = (sp.solveset(build(given, {names[0]: x}), x, sp.S.Reals) for given in claim.givens)
        return x, build(claim.margin, {names[0]: x}), sp.Intersection(sp.S.Reals, *sets)

    def by_solveset() -> str:
        x, margin, domain = on_line()
        bad = sp.solveset(margin <= 0 if op == "<" else margin < 0, x, domain)
        if bad is sp.S.EmptySet:
            return "proved"
        return "refuted" if not claim.integers and not bad.has(sp.ConditionSet) and bad.is_empty is False else "open"

    def by_minimum() -> str:
        x, margin, domain = on_line()
        least = sp.minimum(margin, x, domain)
        if least.is_extended_positive or (op == "<=" and least.is_zero):
            return "proved"
        return "refuted" if least.is_extended_negative and not claim.integers else "open"

    return [by_assumptions, *[by_solveset, by_minimum] * (len(names) == 1 and op != "=="), by_ask]


PEERS: dict[str, Callable[[Claim], list[Tactic]]] = {
    "cvc5": partial(smt, solve=solve_cvc5, transcendental=True),
    "z3": partial(smt, solve=solve_z3, transcendental=False),
    "sympy": sympy_peer,
}
