"""Read terms, formulas, definitions and statements from plain text."""

from __future__ import annotations

from collections.abc import Collection, Iterable

from ..kernel.statement import Statement
from ..kernel.terms import RELATIONS, Term, substitute, variable
from .definitions import EULER, NO_DEFINITIONS, Definition, Definitions
from .errors import ReadError
from .names import plain_name
from .parser import CONSTANTS, FUNCTIONS, Parser, conjuncts
from .probability import completed, with_declared

__all__ = ["Definition", "ReadError", "read_definition", "read_formula", "read_statement", "read_term"]

_e = variable("e")


def read_term(text: str, definitions: Definitions = NO_DEFINITIONS, *, variables: Collection[str] = ()) -> Term:
    """A number-valued term. `e` is Euler's number unless it is among `variables`."""
    return with_euler(Parser(text, definitions).whole(Parser.value), variables)


def read_formula(text: str, definitions: Definitions = NO_DEFINITIONS, *, variables: Collection[str] = ()) -> Term:
    """A relation, a chain, or a combination of them by `and`, `or` and `not`."""
    return with_euler(Parser(text, definitions).whole(Parser.formula), variables)


def read_definition(text: str, definitions: Definitions = NO_DEFINITIONS) -> Definition:
    """`h(u) = (1 + u)*log(1 + u) - u`, or `c = 8/3`."""
    parser = Parser(text, definitions)
    name = plain_name(parser.expect("name", "a name, as in h(u) = u**2"))
    if name in CONSTANTS or (FUNCTIONS.get(name) == name and (name != "gamma" or parser.kind == "(")):
        raise parser.error(f"{name} is built in: choose another name", 0)
    parameters: list[str] = []
    if parser.accept("("):
        while parser.kind != ")":
            parameter = plain_name(parser.expect("name", "the name of a parameter"))
            if parameter in parameters or parameter in CONSTANTS:
                raise parser.error(f"{parameter} already has a meaning: choose another name", parser.index - 1)
            parameters.append(parameter)
            if not parser.accept(","):
                break
        parser.expect(")")
    parser.accept(":")
    parser.expect("==", "`=`")
    parser.definitions = {key: value for key, value in definitions.items() if key not in parameters}
    return Definition(name, tuple(parameters), with_euler(parser.whole(Parser.value), parameters))


def read_statement(
    claim: str,
    given: str | Iterable[str] = (),
    integers: str | Iterable[str] = (),
    definitions: Definitions = NO_DEFINITIONS,
) -> Statement:
    """A claim with its givens, each of which may hold several relations."""
    texts = [given] if isinstance(given, str) else list(given)
    definitions = with_declared(definitions, texts)
    parsers = [Parser(text, definitions) for text in (claim, *texts)]
    formula, givens = parsers[0].whole(Parser.formula), [parser.whole(Parser.givens) for parser in parsers[1:]]
    statement = assemble(formula, givens, integers)
    for parser in parsers:
        refuse_run_together(parser, statement)
    return completed(statement, definitions)


def assemble(claim: Term, givens: Iterable[Term], integers: str | Iterable[str]) -> Statement:
    """Split the givens into single relations, and settle what the variable `e` means."""
    links = [link for given in givens for link in conjuncts(given)]
    names = read_names(integers)
    if declares_e(links, names):
        return Statement(claim, tuple(links), names)
    return Statement(with_euler(claim), tuple(map(with_euler, links)), names)


def declares_e(givens: Iterable[Term], integers: Collection[str]) -> bool:
    return "e" in integers or any(_e in link.args for link in givens if link.op in RELATIONS or link.op == "integer")


def read_names(names: str | Iterable[str]) -> tuple[str, ...]:
    """Names of variables, from a list or from `"n, k"`."""
    found = []
    for text in [names] if isinstance(names, str) else names:
        parser = Parser(str(text), NO_DEFINITIONS)
        while parser.kind != "end":
            found.append(parser.bound_variable().name)
            parser.accept(",")
    return tuple(dict.fromkeys(found))


def with_euler(term: Term, variables: Collection[str] = ()) -> Term:
    return substitute(term, {"e": EULER}) if "e" in term.variables and "e" not in variables else term


def refuse_run_together(parser: Parser, statement: Statement) -> None:
    """Refuse `2xy` where x and y are variables too: one name or two?"""
    if not parser.juxtaposed:
        return
    names = statement.claim.variables.union(*(given.variables for given in statement.givens))
    for _, name, position, _ in parser.juxtaposed:
        if len(name) > 1 and name in names and names.issuperset(name):
            problem = f"this has two readings: write {'*'.join(name)}, or put `*` before the one variable {name}"
            raise ReadError(problem, parser.text, position)
