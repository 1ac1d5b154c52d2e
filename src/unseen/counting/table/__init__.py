"""The hash table that all counting shares, what goes into it, and what comes out."""
