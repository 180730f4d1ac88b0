"""Hunts among finite distributions."""

import json

import pytest

from bernstein_sym import replay
from bernstein_sym.hunt import hunt
from bernstein_sym.kernel.statement import Verdict
from bernstein_sym.results import Result, proof_text
from bernstein_sym.syntax.reading import statement_of

DEVIATION = "Sum(E[D[i]] - D[i], (i, 1, n))/n"
BERNSTEIN = f"Prob({DEVIATION} > sqrt(2*V*t/n) + b*t/(3*n)) <= exp(-t)"
INDEPENDENT = "independent(D[i], (i, 1, n))"
OTHERS = [
    "random(D[i]), n >= 1, t > 0",
    "ForAll(Abs(E[D[i]] - D[i]) <= b, (i, 1, n))",
    "Sum(Var(D[i]), (i, 1, n))/n <= V",
]


@pytest.mark.parametrize(
    ("claim", "givens", "largest_n"),
    [(BERNSTEIN, OTHERS, 3), (BERNSTEIN.replace(" + b*t/(3*n)", ""), [*OTHERS, INDEPENDENT], 2)],
    ids=["without independence", "without the linear term"],
)
def test_it_finds_a_small_counterexample_to_a_weakened_bernstein(claim, givens, largest_n):
    theorem = hunt(statement_of(claim, givens), 500, 60).theorem
    assert theorem.witness["n"].value <= largest_n
    certificate = Result(theorem.statement, theorem.verdict, proof_text(theorem)).certificate
    assert replay(claim, json.loads(json.dumps(certificate)), givens) is Verdict.REFUTED


def test_it_finds_nothing_against_bernstein_itself():
    found = hunt(statement_of(BERNSTEIN, [*OTHERS, INDEPENDENT]), 60, 60)
    assert found.theorem is None
    assert found.tried >= 40


def test_no_model_counts_as_tried_when_the_givens_cannot_be_met():
    found = hunt(statement_of("E[X] > 5", ["random(X)", "Var(X) < 0"]), 20, 60)
    assert (found.theorem, found.tried) == (None, 0)


def test_it_stops_when_the_time_is_up():
    assert hunt(statement_of(BERNSTEIN, OTHERS), 10**6, 0).tried == 0


def test_the_command_shows_the_model_and_leaves_no_files(command, project):
    folder = project({})
    done = command("hunt", "E[X*Y] == E[X]*E[Y]", "--given", "random(X, Y)")
    assert done.status == 1
    assert "with probability" in done.out
    assert not list(folder.iterdir())
