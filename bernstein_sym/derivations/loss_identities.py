"""What holds at each single outcome, before any expectation is taken.

Here `f` is a prediction, `g` the best prediction, `y` the label, and `m` or `eta` the mean of the label.
Main statements: `zero_one_square`, `squared_loss_square` and `squared_loss_best_constant`.
"""

from bernstein_sym import cases, chain, define, derive, lemma

deviation_within_range = lemma(
    "Abs(d - m) <= 1", given="0 <= d <= 1, 0 <= m <= 1", why="A value in [0, 1] is within 1 of its mean."
)
square_within_range = lemma(
    "w**2 <= b**2", given="Abs(w) <= b", why="So a range bounds the variance, though the variance may be far smaller."
)
square_at_range = lemma(
    "Abs(w) == b", given="w**2 == b**2, b >= 0", why="The bound is attained only at the two ends of the range."
)
coin_variance = derive.maximum(
    "p*(1 - p)", over="p", why="The variance of a coin is largest when it is fair, so a range cannot promise 0.04."
)
excess_loss_within_range = lemma(
    "Abs(l - k) <= 1", given="0 <= l <= 1, 0 <= k <= 1", why="Two losses in [0, 1] differ by at most 1."
)
centred_excess_loss_within_range = lemma(
    "Abs(z - r) <= 2",
    given="Abs(z) <= 1, Abs(r) <= 1",
    why="The mean lies in [-1, 1] too, so centring costs a factor 2.",
)

mistakes = define("mistakes(f, g, y) = Ind(f != y) - Ind(g != y)")
BINARY = "f == 0 or f == 1; g == 0 or g == 1; y == 0 or y == 1"

zero_one_linear = lemma(
    "mistakes(f, g, y) == (f - g)*(1 - 2*y)",
    given=BINARY,
    why="For labels 0 and 1 the excess loss is linear in the label, so its mean is found by putting `eta` for `y`.",
)
zero_one_square = lemma(
    "mistakes(f, g, y)**2 == Ind(f != g)",
    given=BINARY,
    why="Where two classifiers disagree exactly one is wrong, and elsewhere their losses cancel.",
)
disagreement_cost = lemma(
    "(f - Ind(eta >= 1/2))*(1 - 2*eta) == Abs(2*eta - 1)*Ind(f != Ind(eta >= 1/2))",
    given="f == 0 or f == 1",
    by=cases("eta >= 1/2"),
    why="Each disagreement with the Bayes rule costs the margin at that point.",
)
margin_variance_ratio = derive(
    "Limit((p - (kappa*p)**2)/(kappa*p), p, 0, '+')",
    given="kappa > 0",
    why="Disagree with probability `p` where the margin is `kappa`: variance over risk then approaches `1/kappa`.",
)

squared_loss_factors = lemma(
    "(f - y)**2 - (g - y)**2 == (f - g)*(f + g - 2*y)", why="This is a difference of two squares."
)
squared_loss_factor_within_range = lemma(
    "Abs(f + g - 2*y) <= 2",
    given="0 <= f <= 1, 0 <= g <= 1, 0 <= y <= 1",
    why="The second factor is the sum of two errors, each at most 1 in size.",
)
squared_loss_square = chain(
    "((f - y)**2 - (g - y)**2)**2",
    ("==", "(f - g)**2*(f + g - 2*y)**2", "Square both factors."),
    ("<=", "4*(f - g)**2", "The second is at most 2 in size."),
    given="0 <= f <= 1, 0 <= g <= 1, 0 <= y <= 1",
    why="So the square of the excess loss is at most four times what becomes the excess risk.",
)
squared_loss_best_constant = chain(
    "4/3 - (f - m)**2 - 4*m*(1 - m)",
    ("==", "3*(1 - f)*(m - 2/3)**2 + 3*f*(m - 1/3)**2 + f*(1 - f)", "Complete the square in `m` at both ends of `f`."),
    (">=", 0, "No term is negative."),
    given="0 <= f <= 1",
    why="A label with mean `m` has variance at most `m*(1 - m)`, and with that the constant 4 falls to 4/3.",
)
squared_loss_variance_ratio = derive(
    "Limit((16*p/27 - (4*p/9)**2)/(4*p/9), p, 0, '+')",
    why="Predict 0 with probability `p` where the label has mean 2/3: variance over risk then approaches 4/3.",
)
