"""Search for statements about sums and random variables. Like all search, it is not trusted.

A `scope.Scope` steps inside quantifiers and expectations. `expansion` uses linearity to bring each sum and mean to a
standard form, and `reals` hands what is left, with a plain variable for each of them, to the search for real claims.
"""
