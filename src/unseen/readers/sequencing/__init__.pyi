from .formats import ALIGNMENTS as ALIGNMENTS
from .formats import recognise as recognise
from .molecules import Molecules as Molecules
from .reads import tally_reads as tally_reads
