"""One input on its way through the layers."""

from mdcnn.ui import controls, layers_controls, shell, show
from mdcnn.views import layers

page = shell.context()
result = page.result()

layers_controls.play(result, layers.lead(result, page.settings))
layers_controls.move_input(result)

if (box := controls.fold("Every layer at once")).open:
    with box:
        show.view(layers.all_layers(result, page.settings))

if (box := controls.fold("This layer’s filters and bias")).open:
    with box:
        layers_controls.picked_layer(result)
