"""How the error falls, and where it lies."""

from mdcnn.ui import controls, pin, shell, show
from mdcnn.views import errors

page = shell.context()
result = page.result()

show.lead(errors.lead(result, page.spec, page.visitor.pinned))
show.shown().recipe = errors.recipe(result)
pin.buttons(result)

for title, detail in errors.details(result).items():
    if (box := controls.fold(title)).open:
        with box:
            show.view(detail(result))
