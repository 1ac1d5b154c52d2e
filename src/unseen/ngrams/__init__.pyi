from .files import load as load
from .model import Model as Model
from .scoring import Score as Score
from .training import train as train
