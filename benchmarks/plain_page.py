"""The yardstick for the dashboard: a slider and four layered Altair charts of ready data."""

import altair as alt
import numpy as np
import pandas as pd
import streamlit as st


@st.cache_resource
def ready() -> list[pd.DataFrame]:
    x = np.linspace(-1, 1, 100)
    return [pd.DataFrame({"x": x, "y": np.sin((3 + step / 10) * x)}) for step in range(64)]


depth = st.sidebar.slider("Depth", 0, 60, 0)
for index, column in enumerate([*st.columns(2), *st.columns(2)]):
    base = alt.Chart(ready()[depth + index], height=260).encode(x="x:Q", y="y:Q")
    column.altair_chart(base.mark_line() + base.mark_point())
