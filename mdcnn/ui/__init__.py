"""The dashboard: widgets in, views out. Only this package and the pages import Streamlit."""
