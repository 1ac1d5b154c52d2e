"""Exact counting on all cores.

    chunks --split--> batches --add--> a table a thread --settle--> tallies --> Counts

`tokenizers`, `strings` and `arrays` split input into batches; `items` picks among the last two.
`pipeline` runs the threads, and `table` counts. Tables that pass a memory limit, and `kmers` from
the start, are sorted into hashed parts that are counted one by one. `results` makes `Counts` or a
`Profile` of the tallies.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
