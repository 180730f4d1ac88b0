"""The calculus behind Hoeffding's lemma.

Convexity reduces a variable in [0, 1] to a coin with the same mean, and a centred coin is sub-Gaussian.
Main statements: `exp_below_chord` and `bernoulli_below_gaussian`.
"""

from bernstein_sym import define, derive, lemma, monotone

psi = define("psi(p, y) = log(1 - p + p*exp(y)) - p*y")

exp_below_chord = lemma(
    "exp(y*x) <= 1 - x + x*exp(y)",
    given="0 <= x <= 1",
    by=monotone("y", start=0),
    why="The sides agree at `y = 0`, and the gap grows as `y` moves away in either direction.",
)
coin_cumulant_curvature = lemma(
    "Derivative(psi(p, y), y, 2) <= 1/4",
    given="0 <= p <= 1",
    why="The second derivative is the variance of a tilted coin, and no coin has a variance above 1/4.",
)
coin_cumulant_below_parabola = lemma(
    "psi(p, y) <= y**2/8",
    given="0 <= p <= 1",
    by=monotone("y", start=0, order=2),
    using=[coin_cumulant_curvature],
    why="The cumulant and its slope vanish at zero, so integrate that bound twice.",
)
bernoulli_below_gaussian = lemma(
    "exp(-y*p)*(1 - p + p*exp(y)) <= exp(y**2/8)",
    given="0 <= p <= 1",
    using=[coin_cumulant_below_parabola],
    why="Exponentiate.",
)
hoeffding_exponent = derive.minimum(
    "n*lam**2/8 - lam*n*eps",
    over="lam",
    given="n > 0",
    why="For the mean of `n` such variables, Chernoff's exponent is a parabola in `lam`.",
)
phi = define("phi(n, eps)", hoeffding_exponent)
hoeffding_radius = derive.threshold(
    "exp(phi(n, eps)) <= exp(-t)",
    on="eps",
    given="t > 0, n > 0, eps > 0",
    why="Solve for the deviation at which the tail bound has fallen to `exp(-t)`.",
)
pen_H = define("pen_H(t, n)", hoeffding_radius)
