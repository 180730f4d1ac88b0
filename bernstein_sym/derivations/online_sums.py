"""The sums that add up the errors of a bandit or an online learner.

Each is an induction whose step is one inequality between real numbers. Main statements: `inverse_roots`,
`harmonic_sum` and `self_normalised_sum`.
"""

from bernstein_sym import induction, lemma
from bernstein_sym.probability import index, let, sequence

sequence("a[t]")
index("t", 1, "T")

inverse_roots = lemma(
    "Sum(1/sqrt(t), t) <= 2*sqrt(T)",
    given="T >= 0",
    by=induction("T", start=0),
    why="Each term is at most what it adds to the right side.",
)
harmonic_sum = lemma(
    "Sum(1/t, t) <= 1 + log(T)",
    given="T >= 1",
    by=induction("T", start=1),
    why="Each term after the first is at most the step of the logarithm.",
)
inverse_squares = lemma(
    "Sum(1/t**2, t) <= 2 - 1/T",
    given="T >= 1",
    by=induction("T", start=1),
    why="So a share `delta/(2*t**2)` for each round adds up to less than `delta`, whatever the horizon.",
)
telescoping_sum = lemma(
    "Sum(a[t] - a[t - 1], t) == a[T] - a[0]",
    given="T >= 0",
    by=induction("T", start=0),
    why="All but the two ends cancel.",
)

let("A[t] = Sum(a[s], (s, 1, t))")

self_normalised_sum = lemma(
    "Sum(a[t]/sqrt(A[t]), t) <= 2*sqrt(A[T])",
    given="T >= 0, a[t] > 0",
    by=induction("T", start=0),
    why="This is the first sum with unequal steps, on which adaptive step sizes rest.",
)
