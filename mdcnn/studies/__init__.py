"""Sweeps, comparisons and pictures, as tidy tables."""
