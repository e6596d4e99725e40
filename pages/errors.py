"""How the error falls, and where it lies."""

from mdcnn.studies import verdicts
from mdcnn.ui import controls, pin, shell, show
from mdcnn.views import error_details, errors

page = shell.context()
result = page.result()

show.slow_lead(
    verdicts.closeness(result), lambda: errors.lead(result, page.spec, page.visitor.pinned)
)
show.shown().recipe = errors.recipe(result)
pin.buttons(result)

for title, detail in error_details.applicable(result).items():
    if (box := controls.fold(title)).open:
        with box:
            show.view(detail(result))
