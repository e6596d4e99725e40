"""The context in which a page would show a result."""

from mdcnn.panels import Context
from mdcnn.settings import Settings


def showing(result, **settings):
    return Context(Settings(**settings), network=result)
