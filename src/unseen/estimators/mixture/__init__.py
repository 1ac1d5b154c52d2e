"""A Bayesian average of Poisson mixtures, fitted to the rare end of a profile.

A kind of probability p has the *rate* n p, and its count is Poisson with that mean. The fit gives
the expected number of kinds at each rate, seen or not. Every estimate is a sum over those.

`families` and `candidates` list the populations on the `grid` of rates, `averaging` weighs them by
the profile, `gp_correction` makes the average follow the first counts, and `fit` joins these steps.
"""
