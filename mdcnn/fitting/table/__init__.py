"""Dataset -> RidgeSum, with the size and the penalty chosen on validation rows."""

from mdcnn.fitting.table.fitter import Baselines, TableFit, TableFitter, baselines

__all__ = ["Baselines", "TableFit", "TableFitter", "baselines"]
