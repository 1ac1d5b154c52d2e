from .backtests import backtest as backtest
from .canvas import panels as panels
from .comparisons import comparison as comparison
from .comparisons import contrast as contrast
from .curves import accumulation as accumulation
from .curves import coverage as coverage
from .files import save as save
from .formats import FORMATS as FORMATS
from .orders import PROFILE_ORDERS as PROFILE_ORDERS
from .orders import diversity as diversity
from .overlaps import overlap as overlap
from .profiles import profile as profile
from .profiles import smoothing as smoothing
from .regrets import regret as regret
from .risks import risk as risk
from .series import COLORS as COLORS
from .series import MOST_NAMED as MOST_NAMED
from .series import NothingToPlotError as NothingToPlotError

# isort: split
# For our other packages. They are not in the manual, so they may change.
from .canvas import new_axes as new_axes
from .files import to_svg as to_svg
