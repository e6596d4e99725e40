"""The dashboard. Start it with `python3 run.py`, `mdcnn` or `streamlit run app.py`."""

from mdcnn import shell

shell.run()
