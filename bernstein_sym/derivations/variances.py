"""Means and variances: of one variable, of an average of independent terms, and given a covariate.

Main statements: `variance_of_average` and `total_variance`.
"""

from bernstein_sym import induction, lemma
from bernstein_sym.probability import argue, expectation, index, let, random, vanishes

random("X, Y, Z, D[i]")
index("i", 1, "n")
let("W[i] = E[D[i]] - D[i]")
let("PD = Sum(E[D[i]], i)/n")
let("PnD = Sum(D[i], i)/n")
let("V = Sum(Var(D[i]), i)/n")

variance_below_second_moment = lemma(
    "0 <= Var(Y) <= E[Y**2]", given="integrable(Y**2)", why="The two differ by the square of the mean."
)
shift_has_no_variance = lemma(
    "Var(Z - Y) == 0",
    given="Z == Y + c",
    by=argue("Z - Y == c", "E[Z - Y] == c"),
    why="However much two losses vary, a constant difference does not.",
)
deviation_within_range = lemma(
    "Abs(Y - E[Y]) <= 1",
    given="0 <= Y <= 1",
    by=expectation("0 <= Y <= 1"),
    why="The mean lies in [0, 1] too.",
)
deviations_are_centred = lemma(
    "E[W[i]] == 0 and Sum(E[W[i]**2], i) == n*V and Sum(W[i], i) == n*(PD - PnD)",
    given="n >= 1, integrable(D[i]**2)",
    why="All three are linearity.",
)
variance_below_range = lemma(
    "V <= b**2",
    given="n >= 1, Abs(W[i]) <= b",
    by=expectation("W[i]**2 <= b**2"),
    why="A range bounds the variance, which may be far smaller.",
)
variance_at_range = lemma(
    "Abs(W[i]) == b",
    given="n >= 1, Abs(W[i]) <= b, V == b**2",
    by=argue(
        "Var(D[i]) <= b**2",
        "b**2 - Var(D[i]) <= Sum(b**2 - Var(D[i]), i)",
        vanishes("b**2 - W[i]**2"),
    ),
    why="Equality needs every deviation to be `b` or `-b`; being centred, it is then a fair sign times `b`.",
)
extremes_are_even = lemma(
    "Prob(Y == b) == 1/2",
    given="Abs(Y) == b, E[Y] == 0, b > 0",
    by=expectation("2*b*Ind(Y == b) == Y + b"),
    why="A centred variable that takes two opposite values takes each half of the time.",
)
range_attained = lemma(
    "V == b**2",
    given="n >= 1, Abs(W[i]) == b",
    by=expectation("W[i]**2 == b**2"),
    why="Conversely, such deviations have the greatest variance.",
)
no_variance_no_deviation = lemma(
    "W[i] == 0",
    given="n >= 1, V == 0",
    by=argue("Var(D[i]) <= Sum(Var(D[i]), i)", vanishes("W[i]**2")),
    why="Each variance is at most their sum, and a square with mean zero vanishes.",
)
no_variance_no_tail = lemma(
    "Prob(PD - PnD > s) == 0",
    given="n >= 1, V == 0, s >= 0",
    by=argue("D[i] == E[D[i]]", "PD == PnD"),
    using=[no_variance_no_deviation],
    why="The average then equals its mean almost surely.",
)
variance_of_pair = lemma(
    "Var(X + Y) == Var(X) + Var(Y)",
    given="independent(X, Y), integrable(X**2), integrable(Y**2)",
    why="The mean of the cross term factorises.",
)
variance_of_sum = lemma(
    "Var(Sum(D[i], i)) == Sum(Var(D[i]), i)",
    given="n >= 0, independent(D[i], i), integrable(D[i]**2)",
    by=induction("n", start=0),
    why="Each term is independent of the sum of those before it, so the cross term vanishes.",
)
variance_of_average = lemma(
    "Var(PnD) == V/n",
    given="n >= 1, independent(D[i], i), integrable(D[i]**2)",
    using=[variance_of_sum],
    why="Dividing by `n` divides the variance by `n**2`.",
)
total_variance = lemma(
    "Var(Y) == E[Var(Y | X)] + Var(E[Y | X])",
    given="integrable(Y**2)",
    why="Expand the three variances. By the tower rule, the square of the conditional mean cancels.",
)
