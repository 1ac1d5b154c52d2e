from .adapters import as_predictor as as_predictor
from .blend import Blend as Blend
from .ctw import CTW as CTW
from .dirichlet import KT as KT
from .dirichlet import AddAlpha as AddAlpha
from .dirichlet import Dirichlet as Dirichlet
from .dirichlet import Laplace as Laplace
from .fixed import Fixed as Fixed
from .good_turing import GoodTuring as GoodTuring
from .markov import Markov as Markov
from .mixer import ContextMixer as ContextMixer
from .mixture import Mixture as Mixture
from .nml import NML as NML
from .pitman_yor import PitmanYor as PitmanYor
from .predictor import Predictor as Predictor
from .predictor import State as State

# isort: split
# For our other packages. They are not in the manual, so they may change.
from .adapters import Custom as Custom
from .adapters import as_predictors as as_predictors
from .best_expert import best_expert_bits as best_expert_bits
from .best_expert import count_symbols as count_symbols
from .compiled.channels import choose_bit as choose_bit
from .compiled.state import CompiledState as CompiledState
from .names import by_name as by_name
from .names import usual_names as usual_names
from .parameters import as_source as as_source
from .shtarkov import shtarkov_bits as shtarkov_bits
