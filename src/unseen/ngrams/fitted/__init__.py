"""The default method: Kneser-Ney, corrected by what held-out text shows.

Kneser-Ney takes the same discount from all n-grams of one count. But one that was seen in a single
passage, or that the shorter context finds very unlikely, comes back less often than its count says.
So n-grams are put in `classes`, and what each keeps and releases is multiplied by two factors of
its class. `held_out` scores parts of the text with models of the rest, and `factors` finds the
factors that score best. They depend on the training text alone, so the model is plain ARPA.
"""
