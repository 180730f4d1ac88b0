"""Tail bounds from one or two moments. Each is the expectation of an inequality that holds at every outcome.

Main statements: `markov_inequality`, `chebyshev`, `cantelli` and `paley_zygmund`.
"""

from bernstein_sym import lemma
from bernstein_sym.probability import apply, argue, expectation, jensen, let, markov, random

random("X")
let("W = X - E[X]")

markov_inequality = lemma(
    "Prob(X >= a) <= E[X]/a",
    given="X >= 0, integrable(X), a > 0",
    by=markov(),
    why="The indicator of the event lies below `X/a`.",
)
chebyshev = lemma(
    "Prob(Abs(W) >= a) <= Var(X)/a**2",
    given="integrable(X**2), a > 0",
    by=markov("W**2", "a**2"),
    why="This is Markov's inequality for the square.",
)
cantelli = lemma(
    "Prob(W >= a) <= V/(V + a**2)",
    given="Var(X) <= V, a > 0",
    by=argue("V >= 0", markov("(W + V/a)**2", "(a + V/a)**2")),
    why="For one tail, shift before squaring. The best shift is `V/a`.",
)
mean_above_level = lemma(
    "E[X] <= a + u*E[X**2]/2 + Prob(X > a)/(2*u)",
    given="integrable(X**2), a >= 0, u > 0",
    by=expectation("X <= a + u*X**2/2 + Ind(X > a)/(2*u)"),
    why="Above `a`, this is the inequality of the means.",
)
paley_zygmund = lemma(
    "Prob(X > theta*E[X]) >= (1 - theta)**2*E[X]**2/E[X**2]",
    given="integrable(X**2), E[X] > 0, 0 <= theta < 1",
    by=argue(
        jensen("x**2", x="X"),
        "E[X**2] >= E[X]**2",
        "E[X**2] > 0",
        apply(mean_above_level, a="theta*E[X]", u="(1 - theta)*E[X]/E[X**2]"),
    ),
    why="Choose the best `u`. The second moment is positive, since it is at least the square of the mean.",
)
