from mdcnn import shell
from mdcnn.views.paper import layout

layout.draw(shell.context())
