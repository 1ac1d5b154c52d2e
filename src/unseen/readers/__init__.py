"""Files and data frames into samples. A table of any size takes one path:

    sources --bytes--> formats --cells--> layout --a plan--> build --samples--> groups

Each step imports only those before it. `steps` leads along the path, for `api` and `listing`.
`text` and `sequencing` count what is no table, and `frames` leaves that to a frame's own engine.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
