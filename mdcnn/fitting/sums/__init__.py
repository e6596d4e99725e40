"""Finding Theorem 9's sum of ReLU terms for any target. docs/fitting.md gives the method."""

from mdcnn.fitting.sums.fitter import LADDER, SumFitter

__all__ = ["LADDER", "SumFitter"]
