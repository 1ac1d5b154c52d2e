"""The choices of a contrast. They stand apart so that the command can list them without SciPy."""

from typing import Literal

Level = Literal["pooled", "replicate"]
Equal = Literal["coverage", "effort"]
Adjustment = Literal["holm", "fdr", "none"]
