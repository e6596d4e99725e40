"""The dashboard. Start it with `python3 run.py`, `mdcnn` or `streamlit run app.py`."""

import streamlit as st

from mdcnn import server

if __name__ == "__main__":  # Streamlit runs this file to draw each page
    from mdcnn import shell, turns

    with turns.taken():
        shell.run()
else:  # `streamlit run` imports it once, to build the server
    app = st.App(__file__, **server.under_streamlit_run())
