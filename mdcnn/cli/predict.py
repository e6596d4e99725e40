"""The `predict` command."""

import sys
from typing import Any

import mdcnn
from mdcnn.text import plural


def run(network: str, table: str, out: str | None = None, **reading: Any) -> None:
    from mdcnn.export import export_table

    found = mdcnn.predict(network, table, out=out, **reading)
    if out is None:
        sys.stdout.buffer.write(export_table(found, ".csv", None))
    else:
        made, flagged = int(found["prediction"].count()), int((found["flag"] != "").sum())
        print(f"Wrote {out}: {plural(made, 'prediction')}, {plural(flagged, 'flagged row')}.")
