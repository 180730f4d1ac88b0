"""The variance-sensitive penalty, and how it depends on its arguments.

It is the least radius that Chernoff's method draws from Bernstein's bound on the moment generating function.
Main statement: `sub_gamma_radius`, whose closed form is `pen`.
"""

from bernstein_sym import define, derive, lemma, monotone

exp_below_sub_gamma = lemma(
    "exp(x) - 1 - x <= x**2/(2*(1 - x/3))",
    given="0 <= x < 3",
    why="Term by term, the series on the left is below the geometric series on the right.",
)
sub_gamma_radius = derive.minimum(
    "V*lam/(2*(1 - b*lam/3)) + t/(n*lam)",
    over="lam",
    given="V > 0, b > 0, t > 0, n > 0, lam > 0, b*lam < 3",
    why="Each `lam` gives a radius that the mean exceeds with probability at most `exp(-t)`. Take the least.",
)
pen = define("pen(V, b, t, n)", sub_gamma_radius)

doubled_linear_term_is_valid = lemma(
    "pen(V, b, t, n) <= sqrt(2*V*t/n) + 2*b*t/(3*n)",
    given="V >= 0, b >= 0, t > 0, n > 0",
    why="The form with twice the linear term, which is often quoted, gives a little away.",
)
root_per_observation = lemma(
    "sqrt(2*n*V*t)/n == sqrt(2*V*t/n)",
    given="V >= 0, t > 0, n > 0",
    why="The sum has variance `n*V`, and dividing by `n` leaves one `n` under the root.",
)
pen_is_threshold_over_n = lemma(
    "(sqrt(2*n*V*t) + b*t/3)/n == pen(V, b, t, n)",
    given="V >= 0, t > 0, n > 0",
    why="The threshold for the sum, divided by `n`, is the threshold for the mean.",
)
pen_divided_twice = lemma(
    "(sqrt(2*V*t/n) + b*t/(3*n))/n == pen(V, b, t, n)",
    given="V > 0, b > 0, t > 0, n >= 1",
    expect="refuted",
    why="The threshold for the mean is the penalty already, and must not be divided again.",
)
linear_term_under_root_is_smaller = lemma(
    "sqrt(2*V*t + (b*t/3)**2)/n < pen(V, b, t, n)",
    given="V > 0, b > 0, t > 0, n >= 1",
    why="Moving the linear term under the root gives a smaller number, which the theorem does not cover.",
)
linear_term_dominates = lemma(
    "b*t/(3*n) > sqrt(2*V*t/n)",
    given="V >= 0, b > 0, t > 0, n > 0, b**2*t > 18*n*V",
    why="With few observations or a small variance, the range decides the penalty.",
)
root_term_dominates = lemma(
    "b*t/(3*n) <= sqrt(2*V*t/n)",
    given="b > 0, t > 0, n > 0, b**2*t <= 18*n*V",
    why="In every other case the variance does.",
)
pen_slope_in_V = derive(
    "Derivative(pen(V, b, t, n), V)",
    given="V > 0, t > 0, n > 0",
    why="Only the root depends on the variance, so `b` drops out.",
)
pen_increases_in_V = lemma(
    "pen(U, b, t, n) < pen(V, b, t, n)",
    given="0 <= U < V, t > 0, n > 0",
    by=monotone("V", start="U"),
    using=[pen_slope_in_V],
    why="That slope is positive, so any upper bound on the variance gives a valid penalty.",
)
pen_increases_in_b = lemma(
    "pen(V, a, t, n) < pen(V, b, t, n)",
    given="a < b, V >= 0, t > 0, n > 0",
    by=monotone("b", start="a"),
    why="The same goes for the range.",
)
