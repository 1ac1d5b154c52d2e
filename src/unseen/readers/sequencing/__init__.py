"""Sequencing files: the k-mers or whole reads of FASTA and FASTQ, and the molecules of alignments.

`formats` tells them apart. `fastx` parses reads, and `reads` counts them. `htslib` turns SAM and
CRAM into BAM, which `alignments` decodes with the kernel in `bam`; `mates` joins the pairs, and
`molecules` gives each its label.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
