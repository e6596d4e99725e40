"""The `predict` command."""

import sys

import mdcnn


def run(network: str, table: str, sheet: str | None = None) -> None:
    from mdcnn.export import export_table

    sys.stdout.buffer.write(export_table(mdcnn.predict(network, table, sheet), ".csv", None))
