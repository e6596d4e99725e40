"""Train a network from scratch, or fine-tune one. Torch is loaded only when it is needed."""

from mdcnn.training.data import DEFAULT_SAMPLES, Data, Examples
from mdcnn.training.jobs import Job, Status
from mdcnn.training.pace import usual_steps
from mdcnn.training.run import CLASS_SECONDS, DEFAULT_SECONDS, METHODS, Run, train
from mdcnn.training.shape import KINDS, Shape, check_trainable, equal_shapes
from mdcnn.training.snapshot import ENDINGS, Record, Snapshot

__all__ = [
    "CLASS_SECONDS",
    "DEFAULT_SAMPLES",
    "DEFAULT_SECONDS",
    "ENDINGS",
    "KINDS",
    "METHODS",
    "Data",
    "Examples",
    "Job",
    "Record",
    "Run",
    "Shape",
    "Snapshot",
    "Status",
    "check_trainable",
    "equal_shapes",
    "train",
    "usual_steps",
]
