"""The shapes that all parts of the mixer share."""

import numpy as np
from numpy.typing import NDArray

#: Each context is one lane of a vector. Sixteen int32 fill a cache line, and the widest register.
LANES = 16
LANE_NUMBERS = tuple(range(LANES))
#: A byte is coded in steps, each a binary decision. No tree of decisions is deeper than this.
MOST_STEPS = 32
#: Text and binary data have contexts of their own, and so state maps and weights of their own.
MODES = 2

Int32s = NDArray[np.int32]
