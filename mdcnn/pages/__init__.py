"""A folder for each page. Its `panels` say what it shows, and its `layout` places them.

Only `layout.py` and `controls.py` use Streamlit.
"""
