"""Sub-Gaussian and sub-gamma variables: their tails, their sums and their maxima.

A variable is sub-gamma with `(v, c)` if its moment generating function is at most `exp(lam**2*v/(2*(1 - c*lam)))`, and
sub-Gaussian if that holds with `c = 0` for every real `lam`. Main statements: `subgaussian_sum_tail`,
`subgamma_sum_tail` and `maximal_inequality`.
"""

from bernstein_sym import lemma
from bernstein_sym.derivations.bernstein_inequality import bernstein, mgf_of_term
from bernstein_sym.derivations.independent_sums import mgf_of_sum
from bernstein_sym.derivations.penalty import exp_below_sub_gamma
from bernstein_sym.probability import (
    apply,
    argue,
    chernoff,
    dominated,
    expectation,
    index,
    let,
    random,
    sequence,
    taking,
)

random("Y, X[i]")
sequence("u[i]")
index("i", 1, "n")
let("S = Sum(X[i], i)")


def subgamma(variable: str, variance: str, scale: str = "c") -> str:
    bound = f"exp(lam**2*{variance}/(2*(1 - {scale}*lam)))"
    return f"ForAll(E[exp(lam*({variable}))] <= {bound}, lam, lam >= 0 and {scale}*lam < 1)"


subgaussian_tail = lemma(
    "Prob(Y >= s) <= exp(-s**2/(2*v))",
    given="subgaussian(Y, v), v > 0, s >= 0",
    by=argue(taking(lam="s/v"), chernoff("s/v")),
    why="Chernoff's exponent is a parabola in `lam`, least at `s/v`.",
)
subgaussian_sum = lemma(
    "subgaussian(S, Sum(u[i], i))",
    given="independent(X[i], i), subgaussian(X[i], u[i])",
    by=apply(mgf_of_sum, psi="lam**2*u[i]/2"),
    why="The bounds on the moment generating functions multiply.",
)
subgaussian_sum_tail = lemma(
    "Prob(S >= s) <= exp(-s**2/(2*Sum(u[i], i)))",
    given="independent(X[i], i), subgaussian(X[i], u[i]), Sum(u[i], i) > 0, s >= 0",
    by=apply(subgaussian_tail, Y="S", v="Sum(u[i], i)"),
    using=[subgaussian_sum],
    why="So the sum has the tail of a Gaussian whose variance is the sum of the `u[i]`.",
)

subgamma_tail_by_deviations = lemma(
    "Prob(Y >= v*x + c*v*x**2/2) <= exp(-v*x**2/2)",
    given=[subgamma("Y", "v"), "c >= 0, x >= 0"],
    by=argue(taking(lam="x/(1 + c*x)"), chernoff("x/(1 + c*x)")),
    why="This `lam` is the best one, and makes the exponent a square.",
)
subgamma_tail = lemma(
    "Prob(Y >= sqrt(2*v*t) + c*t) <= exp(-t)",
    given=[subgamma("Y", "v"), "v > 0, c >= 0, t > 0"],
    by=apply(subgamma_tail_by_deviations, x="sqrt(2*t/v)"),
    why="Solve for the deviation at which the exponent is `-t`.",
)
subgamma_sum = lemma(
    subgamma("S", "Sum(u[i], i)"),
    given=["independent(X[i], i)", subgamma("X[i]", "u[i]")],
    by=apply(mgf_of_sum, psi="lam**2*u[i]/(2*(1 - c*lam))"),
    why="The variances add, and the scale stays.",
)
subgamma_sum_tail = lemma(
    "Prob(S >= sqrt(2*Sum(u[i], i)*t) + c*t) <= exp(-t)",
    given=["independent(X[i], i)", subgamma("X[i]", "u[i]"), "Sum(u[i], i) > 0, c >= 0, t > 0"],
    by=apply(subgamma_tail, Y="S", v="Sum(u[i], i)"),
    using=[subgamma_sum],
    why="This is Bernstein's inequality for terms that need not be bounded.",
)
bounded_is_subgamma = lemma(
    subgamma("Y - E[Y]", "Var(Y)", "b/3"),
    given="Abs(Y - E[Y]) <= b, b > 0",
    by=argue(apply(mgf_of_term, Y="Y - E[Y]"), apply(exp_below_sub_gamma, x="lam*b")),
    why="A variable within `b` of its mean is sub-gamma with its own variance and the scale `b/3`.",
)
bernstein_by_subgamma = lemma(
    "Prob(Sum(E[X[i]] - X[i], i) >= sqrt(2*n*V*t) + b*t/3) <= exp(-t)",
    given="n >= 1, independent(X[i], i), Abs(X[i] - E[X[i]]) <= b, Var(X[i]) == V, b > 0, V > 0, t > 0",
    by=argue(
        apply(bounded_is_subgamma, Y="-X[i]"),
        apply(subgamma_sum_tail, X="E[X[i]] - X[i]", u="V", c="b/3"),
    ),
    why="This route to Bernstein's inequality gives the same constants as the one through Bennett's function.",
)
bernstein_for_copies = lemma(
    "Prob(S/n - E[X[1]] < -sqrt(2*Var(X[1])*t/n) - 2*b*t/(3*n)) <= exp(-t)",
    given="n >= 1, iid(X[i], i), Abs(X[1] - E[X[1]]) <= b, t > 0",
    by=argue("b >= 0", apply(bernstein, D="X[i]", V="Var(X[1])")),
    why="The form that is often quoted, with twice the linear term, follows from the sharper one.",
)

subgaussian_is_integrable = lemma(
    "integrable(Y)",
    given="subgaussian(Y, v)",
    by=argue(taking(lam=1), taking(lam=-1), dominated("Y", "exp(Y) + exp(-Y)")),
    why="It lies below the sum of two exponentials that have means.",
)

let("largest = MaxOver(X[i], i)")

mean_of_maximum = lemma(
    "lam*E[largest] <= log(z) + n*exp(lam**2*v/2)/z - 1",
    given="n >= 1, subgaussian(X[i], v), lam > 0, z > 0",
    by=argue(
        apply(subgaussian_is_integrable, Y="X[i]"),
        "E[exp(lam*X[i])] <= exp(lam**2*v/2)",
        "exp(lam*X[i]) <= Sum(exp(lam*X[i]), i)",
        "largest <= (log(z) + Sum(exp(lam*X[i]), i)/z - 1)/lam",
        expectation("lam*largest <= log(z) + Sum(exp(lam*X[i]), i)/z - 1"),
    ),
    why="The logarithm lies below its tangent at `z`, and the largest exponential below the sum of them all.",
)
maximal_inequality = lemma(
    "E[largest] <= sqrt(2*v*log(n))",
    given="n >= 2, subgaussian(X[i], v), v > 0",
    by=apply(mean_of_maximum, lam="sqrt(2*log(n)/v)", z="n**2"),
    why="Choose the best `lam` and `z`. Nothing is assumed of how the variables depend on one another.",
)
