"""The user's own rows: bytes -> Table -> Dataset, and predictions for new rows."""

from mdcnn.tables.dataset import Dataset
from mdcnn.tables.dependence import effects
from mdcnn.tables.matching import read_new
from mdcnn.tables.prediction import predict
from mdcnn.tables.preparation import prepare
from mdcnn.tables.reading import from_case, from_frame, read_file, read_table
from mdcnn.tables.table import Table

__all__ = [
    "Dataset",
    "Table",
    "effects",
    "from_case",
    "from_frame",
    "predict",
    "prepare",
    "read_file",
    "read_new",
    "read_table",
]
