"""Sampling designs: how a sample was drawn decides how it grows, and what it can tell.

`growth` says what every design offers, and `diagnosis` picks the design of a sample. Start with
`independent`; the others differ from it in one way each.

- In order: `sequence`, `visits` and `drifting`, with the tests of `order` and the law of `heaps`.
- In clumps: `units`, `replicates` and `reads`, with the estimate of `blocks`.
- Without replacement: `finite`, with the bounds of `copies`.
- With counts lost: `filtered`, with the test of `filters`, and `capped`.
- For the classical methods: `as_counted`.
"""
