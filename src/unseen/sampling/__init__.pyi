from .drawing import draw as draw
from .drawing import draw_many as draw_many
from .drawing import draw_profile as draw_profile
from .poissonization import Poissonized as Poissonized
from .poissonization import ShortSampleError as ShortSampleError
from .poissonization import condition as condition
from .poissonization import poissonize as poissonize
from .populations import POPULATIONS as POPULATIONS
from .populations import Population as Population
from .populations import dirichlet as dirichlet
from .populations import geometric as geometric
from .populations import log_normal as log_normal
from .populations import named_population as named_population
from .populations import steps as steps
from .populations import uniform as uniform
from .populations import zipf as zipf
from .populations import zipf_mandelbrot as zipf_mandelbrot
from .subsampling import split as split
from .subsampling import subsample as subsample
from .subsampling import thin as thin

# isort: split
# For our other packages. They are not in the manual, so they may change.
from .trials import Sampler as Sampler
from .trials import Trial as Trial
