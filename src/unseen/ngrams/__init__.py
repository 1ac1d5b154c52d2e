"""N-gram language models: train them, score text with them, and exchange them as ARPA files.

    text --corpus--> word ids --counts--> n-grams --smoothing--> a trie --model--> scores

`methods` and `fitted` say how much of its count an n-gram keeps. `arpa` and `quick` are the two
forms of a model on disk.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
