"""The network that one of our own ONNX exports carries in its metadata, labels and all.

A digest ties it to the graph, so that it is ignored once the graph has been edited.
"""

import base64
import hashlib
import zlib

from onnx import ModelProto

from mdcnn import files, limits, network_file
from mdcnn.network import Network

_NETWORK, _DIGEST = "mdcnn.network", "mdcnn.digest"


def record(model: ModelProto, network: Network) -> dict[str, str]:
    """The metadata for a finished model."""
    packed = base64.b64encode(zlib.compress(network_file.to_json(network), 1)).decode()
    return {_DIGEST: _digest(model, packed), _NETWORK: packed}


def recorded(model: ModelProto) -> Network | None:
    notes = {entry.key: entry.value for entry in model.metadata_props}
    if _NETWORK not in notes or notes.get(_DIGEST) != _digest(model, notes[_NETWORK]):
        return None
    most = limits.NETWORK_FILE.most * files.MEGABYTE + 1  # enough to be refused as too large
    try:
        data = zlib.decompressobj().decompress(base64.b64decode(notes[_NETWORK]), most)
    except (zlib.error, ValueError):
        return None
    return network_file.from_json(data)


def _digest(model: ModelProto, packed: str) -> str:
    """Of the record, and of everything that decides the model's outputs."""
    graph, digest = model.graph, hashlib.sha256(packed.encode())
    groups = graph.node, graph.initializer, graph.sparse_initializer, graph.input, graph.output
    for group in (*groups, model.opset_import, model.functions):
        for part in group:
            digest.update(part.SerializeToString(deterministic=True))
    return digest.hexdigest()
