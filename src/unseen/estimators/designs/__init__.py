"""Sampling designs: how a sample was drawn decides how it grows, and what it can tell.

`growth` says what every design offers, and `diagnosis` picks the design of a sample. The designs
are `independent`, `units`, `sequence`, `drifting`, `finite`, `filtered` and `replicates`.
"""
