"""Dataset -> RidgeSum, with the size and the penalty chosen on validation rows."""

from mdcnn.fitting.table.fitter import TableFit, TableFitter
from mdcnn.fitting.table.model import Baselines, baselines

__all__ = ["Baselines", "TableFit", "TableFitter", "baselines"]
