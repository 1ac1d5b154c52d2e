from .backtesting import backtest as backtest
from .regret import average_regret as average_regret
from .results import Risk as Risk
from .scores import Outcomes as Outcomes
from .scores import score as score
from .study import risk as risk
from .verdicts import Backtest as Backtest

# isort: split
# For our other packages. They are not in the manual, so they may change.
from .backtesting import backtest_each as backtest_each
from .verdicts import backtest_table as backtest_table
