"""Every page with its panels, by the name in its address."""

from mdcnn.pages.compare.panels import COMPARE
from mdcnn.pages.errors.panels import ERRORS
from mdcnn.pages.layers.panels import LAYERS
from mdcnn.pages.overview.panels import OVERVIEW
from mdcnn.pages.paper.panels import PAPER
from mdcnn.pages.train.panels import TRAIN

PAGES = {page.title.lower(): page for page in (OVERVIEW, LAYERS, ERRORS, COMPARE, TRAIN, PAPER)}
