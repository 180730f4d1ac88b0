"""Hoeffding's inequality, which knows the range of the terms and not their variance.

Main statements: `hoeffding_mgf`, which is Hoeffding's lemma, and `hoeffding`.
"""

from bernstein_sym import lemma
from bernstein_sym.derivations.hoeffding_lemma import bernoulli_below_gaussian, exp_below_chord
from bernstein_sym.derivations.independent_sums import tail_of_sum
from bernstein_sym.probability import apply, argue, expectation, index, let, random

random("Y, D[i]")
index("i", 1, "n")
let("PD = Sum(E[D[i]], i)/n")
let("PnD = Sum(D[i], i)/n")

OBSERVATIONS = ["n >= 1", "independent(D[i], i)", "0 <= D[i] <= 1"]

mgf_below_coin = lemma(
    "E[exp(lam*Y)] <= 1 - E[Y] + E[Y]*exp(lam)",
    given="0 <= Y <= 1",
    by=expectation(apply(exp_below_chord, x="Y", y="lam")),
    why="The exponential lies below its chord, so the worst case is a coin with the same mean.",
)
hoeffding_mgf = lemma(
    "E[exp(lam*(Y - E[Y]))] <= exp(lam**2/8)",
    given="0 <= Y <= 1",
    by=argue(mgf_below_coin, apply(bernoulli_below_gaussian, p="E[Y]", y="lam")),
    why="And a centred coin is sub-Gaussian.",
)
hoeffding_tail = lemma(
    "Prob(PD - PnD >= eps) <= exp(-2*n*eps**2)",
    given=[*OBSERVATIONS, "eps >= 0"],
    by=argue(
        apply(hoeffding_mgf, Y="D[i]", lam="-4*eps"),
        apply(tail_of_sum, X="E[D[i]] - D[i]", psi="2*eps**2", lam="4*eps", s="n*eps"),
    ),
    why="Chernoff's method is at its best with `lam = 4*eps`.",
)
hoeffding = lemma(
    "Prob(PD - PnD > sqrt(t/(2*n))) <= exp(-t)",
    given=[*OBSERVATIONS, "t > 0"],
    by=apply(hoeffding_tail, eps="sqrt(t/(2*n))"),
    why="Solve for the deviation.",
)
two_sided_hoeffding = lemma(
    "Prob(Abs(PD - PnD) > sqrt(t/(2*n))) <= 2*exp(-t)",
    given=[*OBSERVATIONS, "t > 0"],
    by=argue(
        hoeffding,
        apply(hoeffding, D="1 - D[i]"),
        "Prob(PnD - PD > sqrt(t/(2*n))) <= exp(-t)",
        "Prob(Abs(PD - PnD) > sqrt(t/(2*n))) <= Prob(PD - PnD > sqrt(t/(2*n))) + Prob(PnD - PD > sqrt(t/(2*n)))",
    ),
    why="The same theorem for `1 - D[i]` bounds the other tail.",
)
