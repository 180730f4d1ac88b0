import json
import pickle

import pytest
import sympy

import bernstein_sym
from bernstein_sym import BernsteinError, InvalidCertificate, assume, lemma, prove, replay

CLAIM, GIVEN = "log(1 + x) <= x", ["x > -1"]


@pytest.mark.parametrize(
    ("claim", "given", "verdict", "witness"),
    [
        (CLAIM, GIVEN, "proved", None),
        ("x**2 > 0", [], "refuted", {"x": 0}),
        ("x/x == 1", [], "undefined", {"x": 0}),
        ("x > 5", ["x > 1", "x < 0"], "vacuous", None),
        ("2 < 1", [], "refuted", {}),
    ],
)
def test_each_verdict_has_a_certificate_that_replays(claim, given, verdict, witness):
    result = pickle.loads(pickle.dumps(prove(claim, given=given)))
    assert (str(result.verdict), bool(result), result.witness) == (verdict, verdict == "proved", witness)
    assert all(isinstance(value, sympy.Rational) for value in (result.witness or {}).values())
    certificate = json.loads(json.dumps(result.certificate))
    assert certificate == result.certificate
    assert list(certificate) == ["version", "claim", "given", "integers", "verdict", "proof"]
    assert replay(claim, certificate, given=given) == verdict


def test_out_of_time_is_open():
    result = prove("exp(x) >= 1 + x + x**2/2 + x**3/6", timeout=1e-9)
    assert (result.verdict, result.certificate, result.witness, bool(result)) == ("open", None, None, False)


@pytest.mark.parametrize("timeout", [0, -1, None, "10", float("nan"), True])
def test_a_timeout_is_a_positive_number(timeout):
    with pytest.raises(BernsteinError, match="positive number of seconds"):
        prove("1 < 2", timeout=timeout)


def test_a_certificate_is_checked_against_the_callers_claim():
    certificate = prove(CLAIM, given=GIVEN).certificate
    assert replay(CLAIM, {**certificate, "claim": "1 < 0"}, given=GIVEN) == "proved"
    for claim, given in [("log(1 + x) < x", GIVEN), (CLAIM, [])]:
        with pytest.raises(InvalidCertificate):
            replay(claim, {**certificate, "claim": claim, "given": given}, given=given)


@pytest.mark.parametrize(
    "change", [{"version": 2}, {"version": True}, {"verdict": "open"}, {"verdict": []}, {"proof": 1}]
)
def test_a_damaged_envelope_is_refused(change):
    with pytest.raises(InvalidCertificate):
        replay(CLAIM, {**prove(CLAIM, given=GIVEN).certificate, **change}, given=GIVEN)


@pytest.mark.parametrize("certificate", [None, "text", [], {}])
def test_what_is_no_certificate_is_refused(certificate):
    with pytest.raises(InvalidCertificate):
        replay("1 < 2", certificate)


x, n = sympy.Symbol("x", positive=True), sympy.Symbol("n", integer=True, positive=True)


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        (sympy.sqrt(x) - x / 2 <= sympy.Rational(1, 2), []),
        (1 / n**2 <= 1 / n, []),
        ("e^x >= 1 + x", []),
        ("e + 1 > 1", ["e > 0"]),
        ("log2(x) <= log2(2x)", ["x > 0"]),
        ("0 < p/2 < p", ["0 < p < 1, λ > 0"]),
    ],
)
def test_a_certificate_replays_on_its_own_text(claim, given):
    certificate = prove(claim, given=given).certificate
    assert replay(certificate["claim"], certificate, certificate["given"], certificate["integers"]) == "proved"
    assert replay(claim, certificate, given) == "proved"


def test_using_takes_steps_and_results_and_the_certificate_stands_alone():
    for idea in (lemma(CLAIM, given=GIVEN), prove(CLAIM, given=GIVEN)):
        result = prove("log(1 + y**2) <= y**2", using=[idea])
        assert replay("log(1 + y**2) <= y**2", result.certificate) == "proved"


def test_a_false_lemma_proves_nothing():
    for idea in (lemma("x**2 >= x"), prove("x**2 >= x")):
        result = prove("y**2 + 1 > y", using=[idea])
        assert result.verdict == "open"
        assert "not proved" in result.reason


def test_an_assumption_shows_in_the_result_and_the_certificate():
    result = prove("y < 1 + y", using=[assume(CLAIM, given=GIVEN, source="a book")])
    assert len(result.assumes) == 1
    assert "assuming" in repr(result)
    assert result.certificate["given"]
    with pytest.raises(BernsteinError, match="assumption"):
        prove("1 < 2", using=[result])


def test_using_refuses_bare_text():
    with pytest.raises(BernsteinError, match=r"lemma\("):
        prove("1 < 2", using=["0 < 1"])


def test_replay_loads_no_search(python):
    script = f"""
import sys, bernstein_sym
assert bernstein_sym.replay({CLAIM!r}, {prove(CLAIM, given=GIVEN).certificate!r}, given={GIVEN!r}) == "proved"
print([name for name in sys.modules if name.startswith(("sympy", "mpmath", "hypothesis", "bernstein_sym.search"))])
"""
    assert python("-", input=script).stdout == "[]\n"


def test_a_script_needs_no_main_guard(project, python):
    project({"script.py": "from bernstein_sym import prove\nprint('once')\nprint(prove('1 + x <= exp(x)').verdict)"})
    run = python("-X", "dev", "script.py")
    assert (run.stdout, run.stderr) == ("once\nproved\n", "")


def test_every_public_name_loads():
    assert all(getattr(bernstein_sym, name) is not None for name in bernstein_sym.__all__)
    assert not hasattr(bernstein_sym, "no_such_name")


def test_unused_givens_are_named_as_text():
    assert prove("log(x) < x", given="x > 0, y < 3").unused_givens == ["y < 3"]


def test_replay_takes_a_step():
    step = lemma("log(x) < x", given="x > 0")
    assert replay(step, prove(step).certificate) == "proved"
    with pytest.raises(InvalidCertificate):
        replay(lemma("log(x) < x - 1", given="x > 0"), prove(step).certificate)
