"""Fitting a table, with the size chosen on validation rows. See docs/fitting.md."""

from mdcnn.fitting.table.rows import Baselines, baselines
from mdcnn.fitting.table.sizing import TableFit, TableFitter

__all__ = ["Baselines", "TableFit", "TableFitter", "baselines"]
