"""The range coder: first in, first out, for every model."""
