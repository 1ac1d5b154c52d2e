"""Exact properties of the Good-Turing estimate in a known population, and divergences."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
