"""The network beside its target."""

from mdcnn.ui import controls, panels, shell, show
from mdcnn.views import overview

page = shell.context()
result = page.result()

show.lead(overview.lead(result, page.settings.across, page.settings.up))
panels.about_table(result)
show.view(overview.diagram(result))

if overview.has_maps(result) and (box := controls.fold("Choose the slice")).open:
    with box:
        panels.slice_inputs(result)
        show.chart(overview.section(result, page.settings.across))

if (box := controls.fold("Predict")).open:
    with box, shell.input_errors():
        panels.predict(result)

if (box := controls.fold("This network in numbers")).open:
    with box:
        panels.facts(result)
