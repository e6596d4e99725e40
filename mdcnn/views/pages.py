"""Every page with its panels, by the name in its address."""

from mdcnn.views.compare.panels import COMPARE
from mdcnn.views.errors.panels import ERRORS
from mdcnn.views.layers.panels import LAYERS
from mdcnn.views.overview.panels import OVERVIEW
from mdcnn.views.paper.panels import PAPER
from mdcnn.views.why.panels import TRAIN  # with the studies added

PAGES = {page.title.lower(): page for page in (OVERVIEW, LAYERS, ERRORS, COMPARE, TRAIN, PAPER)}
