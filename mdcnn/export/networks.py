"""A network as our own file, as an ONNX model or as a torch script."""

from mdcnn import network_file
from mdcnn.export.formats import check_ending
from mdcnn.export.torch_script import to_script
from mdcnn.network import Network

NETWORK_ENDINGS = {
    ".json": "application/json",
    ".onnx": "application/octet-stream",
    ".py": "text/x-python",
}


def export_network(network: Network, ending: str) -> bytes:
    """Each format takes inputs in the user's units, and records `network.settings`."""
    check_ending(ending, NETWORK_ENDINGS, "network")
    if ending == ".onnx":
        from mdcnn.export.onnx_model import to_onnx  # onnx is slow to import

        return to_onnx(network)
    return to_script(network) if ending == ".py" else network_file.to_json(network)
