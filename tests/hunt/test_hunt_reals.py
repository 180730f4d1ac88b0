"""Hypothesis finds and shrinks counterexamples, and mpmath gives a second opinion without false alarms."""

import pytest

from bernstein_sym import find_counterexample
from bernstein_sym.hunt import cross_examine, hunt
from bernstein_sym.hunt.oracle import Finding, examine
from bernstein_sym.kernel.probability.language import is_probabilistic
from bernstein_sym.results import point_text
from bernstein_sym.running.collect import collect
from bernstein_sym.running.settings import Settings
from bernstein_sym.syntax.reading import statement_of, term_of


@pytest.mark.parametrize(
    ("claim", "given", "integers", "verdict", "point"),
    [
        ("exp(x) <= 1 + x + x**2", "x <= 2", (), "refuted", "x = 2"),
        ("2**n >= n**2", "n >= 1", "n", "refuted", "n = 3"),
        ("p*(1 - p) < 1/4", "0 <= p <= 1", (), "refuted", "p = 1/2"),
        ("x/x == 1", (), (), "undefined", "x = 0"),
        ("y < log(2)", "1 <= x <= 2, y == log(x)", (), "refuted", "x = 2, y = log(2)"),
    ],
)
def test_a_find_is_shrunk_and_confirmed(claim, given, integers, verdict, point):
    theorem = hunt(statement_of(claim, given, integers), 200, 30).theorem
    assert (theorem.verdict, point_text(theorem.witness)) == (verdict, point)


def test_examples_are_built_from_the_givens():
    assert hunt(statement_of("x < z", "1000 < x < y < z < 1000.001"), 60, 30).tried >= 10


def test_finding_nothing_is_not_a_proof():
    result = find_counterexample("exp(x) >= 1 + x", examples=20)
    assert (result.verdict, result.certificate, bool(result)) == ("open", None, False)
    assert "proves nothing" in result.reason


def test_a_hunt_leaves_no_files(project):
    folder = project({})
    hunt(statement_of("x**2 >= 0"), 10, 30)
    assert list(folder.iterdir()) == []


@pytest.mark.parametrize(
    ("claim", "x", "finding"),
    [
        ("(exp(x) - 1 - x)/x**2 >= 1/2", "1e-40", Finding.HOLDS),
        ("log(1 + exp(-x)) >= exp(-x)/2", "1e6", Finding.HOLDS),
        ("(x**24)**1e13 == x**24e13", "1/3", Finding.HOLDS),
        ("tanh(x) < 1", "1e6", Finding.UNCLEAR),
        ("log(1 - tanh(x)) < 0", "1e6", Finding.UNCLEAR),
        ("Integral((x - s)*exp(s), (s, 0, x)) == exp(x) - 1 - x", "10000", Finding.UNCLEAR),
        ("Integral((x - s)*exp(s), (s, 0, x)) == exp(x) - 1 - x", "2", Finding.HOLDS),
        ("Integral((x - s)*exp(s), (s, 0, x)) == exp(x) - 1", "2", Finding.FALSE),
        ("Derivative(exp(2*x), x) == 2*exp(2*x)", "1/3", Finding.HOLDS),
        ("Derivative(exp(2*x), x) == 2.000001*exp(2*x)", "1/3", Finding.FALSE),
        ("Derivative(exp(t*x)/x**2 - t*(1 + x)/x, t, at=log(1 + x)/x) == 0", "1e-4", Finding.HOLDS),
        ("Limit((1 + x/n)**n, n, oo) == exp(x)", "2", Finding.HOLDS),
        ("Limit((1 + x/n)**n, n, oo) == exp(1.000001*x)", "2", Finding.FALSE),
        ("exp(x) <= 1 + x + 1e-40", "1e-19", Finding.FALSE),
        ("exp(x) > 1 + x", "0", Finding.FALSE),
        ("x**(1/3) < 0", "-8", Finding.UNDEFINED),
        ("x**-1 > 0", "0", Finding.UNDEFINED),
        ("x**0 == 1", "0", Finding.HOLDS),
        ("binomial(x, 3) >= 0", "2", Finding.UNDEFINED),
        ("floor(x) + ceiling(x) == -7", "-pi", Finding.HOLDS),
    ],
)
def test_the_oracle(claim, x, finding):
    assert examine(statement_of(claim), {"x": term_of(x)}) is finding


def test_cross_examination_objects_to_a_false_statement():
    assert "refuted at x = " in cross_examine(statement_of("log(1 + x) <= x/2", "x >= 0"), timeout=30)


def test_the_whole_library_stands_cross_examination():
    entries = [entry for entry in collect((), Settings()).entries if entry.step.expect == "proved"]
    statements = {entry.name: entry.step.statement for entry in entries}
    reals = {name: each for name, each in statements.items() if not is_probabilistic(each.claim, *each.givens)}
    objections = {name: cross_examine(statement, timeout=5, examples=10) for name, statement in reals.items()}
    assert len(objections) > 100
    assert {name: objection for name, objection in objections.items() if objection} == {}
