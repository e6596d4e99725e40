"""Load what the first page needs while the server and the browser are still starting."""

from mdcnn.panels import Context
from mdcnn.settings import Settings
from mdcnn.ui import show
from mdcnn.views.overview import at_work, panels


def warm_up() -> None:
    context = Context(Settings())
    panels.lead(context)
    show.engine_ready.set()
    at_work.encoded(context.result)
