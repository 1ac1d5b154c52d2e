from .bounds import mse_bound as mse_bound
from .bounds import required_size as required_size
from .divergence import kl_divergence as kl_divergence
from .expectations import expected_mass as expected_mass
from .expectations import expected_profile as expected_profile
from .expectations import good_turing_bias as good_turing_bias
from .expectations import good_turing_mse as good_turing_mse
from .masses import true_mass as true_mass
