"""Networks from files: our own JSON, or ONNX.

A reader adds a model's steps to a `Chain`, and `assemble` turns those into a `Network`. The reader
of torch modules is in `mdcnn.training`.
"""

from dataclasses import replace
from pathlib import Path

from mdcnn import files, limits, network_file
from mdcnn.errors import InputError, quote
from mdcnn.network import Network

_PICKLE_ENDINGS = (".pt", ".pth", ".pkl", ".pickle", ".ckpt", ".joblib")
_PICKLE_STARTS = (b"\x80", b"PK\x03\x04")  # torch.save writes a zip of pickles
_ONNX_START = b"\x08"  # the tag of a model's first field


def load(path: files.PathLike) -> Network:
    """Read a saved network or an ONNX model. Call it on an (n, d) array to get its outputs."""
    network = from_bytes(files.read(path, limits.NETWORK_FILE), Path(path).name)
    table = (network.settings or {}).get("table")
    beside = [Path(path).parent / table] if isinstance(table, str) and table.isprintable() else []
    return replace(network, sources=files.located(path, *beside))


def from_bytes(data: bytes, name: str = "") -> Network:
    """The network in a file called `name`. Nothing in it is run, and no other file is opened."""
    subject = f"The file {quote(name)}" if name else "The file"
    ending = "" if data.startswith(b"{") else Path(name).suffix.lower()
    limits.NETWORK_FILE.refuse_above(len(data) / files.MEGABYTE, subject, "use a smaller one")
    if ending in _PICKLE_ENDINGS or data.startswith(_PICKLE_STARTS):
        raise InputError(
            f"{subject} is a pickle or an archive, and opening one can run code; export the model "
            'with torch.onnx.export(model.eval(), (x,), "model.onnx", external_data=False), '
            "or give it to mdcnn.from_module in Python."
        )
    if ending == ".onnx" or data.startswith(_ONNX_START):
        from mdcnn.importing.onnx_reader import from_onnx  # onnx is slow to import

        return from_onnx(data)
    return network_file.from_json(data)
