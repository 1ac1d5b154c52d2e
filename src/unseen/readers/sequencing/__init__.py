"""Sequencing files: the k-mers or whole reads of FASTA and FASTQ, and the molecules of alignments.

FASTA, FASTQ --fastx--> bases --reads--> k-mers or whole reads
SAM, CRAM --htslib--> BAM --bam--> 5' ends and tags --alignments--> a row a read --> molecules
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
