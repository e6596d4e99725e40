"""A folder for each page. Its `panels` say what it shows, and its `layout` places them.

`player` is the script that Layers and the scenes share. Only `layout.py` and
`controls.py` use Streamlit.
"""
