"""Asymmetric numeral systems: last in, first out, for fixed models."""
