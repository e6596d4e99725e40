from mdcnn import shell
from mdcnn.views.overview import layout

layout.draw(shell.context())
