"""Context mixing: many small predictors of the next byte, weighed by how well each has done.

For each byte:

1. `window`, `matches`, `text` and `stride` follow the past, and `contexts` makes 16 hashes of it.
2. `match_bypass` may settle the byte at once. If not, `tree` splits it into binary decisions.
3. For each decision, `slots` holds each context's bit history, which is one of the `states`.
4. `state_map` turns the histories into log-odds, `weights` mixes them, and `apm` corrects
   the result.

`model` runs these stages, and then lets each learn. Stored files depend on every constant here,
so nothing may change what the mixer predicts: a better one is a new model beside this one.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
