from mdcnn import shell
from mdcnn.views.layers import layout

layout.draw(shell.context())
