"""The best constant is proved, and a value just past it is refuted."""

import pytest
import sympy

from bernstein_sym import BernsteinError, replay, sharpen

BENNETT = "(1 + sqrt(2*r) + c*r)*log(1 + sqrt(2*r) + c*r) - (sqrt(2*r) + c*r) >= r"
HOEFFDING = "log(1 - p + p*exp(t)) - p*t <= "


@pytest.mark.parametrize(
    ("claim", "given", "summary"),
    [
        (BENNETT, "r >= 0", "the least c is 1/3: proved there, refuted at 0.333333"),
        (HOEFFDING + "c*t**2", "0 <= p <= 1", "the least c is 1/8: proved there, refuted at 0.124999"),
        (HOEFFDING + "t**2/c", "0 <= p <= 1", "the greatest c is 8: proved there, refuted at 8.00001"),
        ("exp(x) <= 1 + x + c*x**2", "x <= 1", "the least c is E - 2: proved there, refuted at 0.718281"),
        ("exp(x) <= 1 + x + x**2", "x <= c", "the greatest c is about 1.79328: proved there, refuted at 1.79329"),
        ("exp(x) <= x + exp(c*x**2)", (), "the least c is about 0.55741: proved there, refuted at 0.557409"),
        ("sin(x) >= c*x", "0 <= x <= pi/2", "the greatest c is 2/pi: proved there, refuted at 0.63662"),
        ("p*(1 - p) < c", (), "c must be above 1/4: proved at 0.250001, refuted at 1/4"),
        ("x**2 >= c", (), "the greatest c is 0: proved there, refuted at 0.000001"),
        ("x**2 + c*x + 1 >= 0", "c < 0", "the least c is -2: proved there, refuted at -2.00001"),
        ("log(x) <= c", "x >= 1", "the claim fails at every value of c that was tried"),
        ("x**2 >= -c**2", (), "no value of c was found at which the claim fails"),
    ],
)
def test_best_constants(claim, given, summary):
    assert sharpen(claim, given, constant="c").summary == summary


def test_both_sides_come_with_certificates():
    found = sharpen("exp(x) <= 1 + x + x**2", "x <= c", constant="c", digits=12)
    assert (found.value, found.past, found.exact) == (*map(sympy.Rational, ("1.7932821329", "1.79328213291")), None)
    others = [sharpen(claim, "x <= 1", constant="c") for claim in ("exp(x) <= 1 + x + c*x**2", "3*x - c*2 <= 4")]
    for each in (found, *others):
        for result, verdict in ((each.proved, "proved"), (each.refuted, "refuted")):
            assert replay(result.certificate["claim"], result.certificate, result.certificate["given"]) == verdict


def test_a_whole_constant_gives_the_first_good_size():
    found = sharpen("2**n >= n**2", "n >= m", ["n", "m"], constant=sympy.Symbol("m"))
    assert (found.value, found.past) == (4, 3)


def test_a_second_end_is_mentioned():
    found = sharpen("exp(x) >= 1 + 3*c*x/7", constant="c")
    assert found.exact == sympy.Rational(7, 3)
    assert "it also fails at 2" in found.summary


def test_a_constant_that_is_absent_is_an_error():
    with pytest.raises(BernsteinError, match="whose names are: x"):
        sharpen("x < 1", constant="c")
