from .campaign import Campaign as Campaign
from .monitor import Monitor as Monitor
from .watching import Status as Status
from .watching import watch as watch
