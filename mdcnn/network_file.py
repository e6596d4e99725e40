"""The network file: JSON that any language can run, and that runs no code when loaded."""

import json
from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated, Any, TypeVar

import msgspec
import numpy as np

from mdcnn import files, limits
from mdcnn.arrays import Array
from mdcnn.domain import Domain
from mdcnn.errors import InputError, quote
from mdcnn.network import Input, Layer, Measured, Network, Readout

FORMAT = 1

T = TypeVar("T")
_Number = Annotated[float, msgspec.Meta(ge=-1e300, le=1e300)]
_Position = Annotated[int, msgspec.Meta(ge=0, le=2**31)]
_Rows = list[_Number | list[_Number]]  # one number stands for a channel that is the same throughout


class _Running(msgspec.Struct):
    readout: _Rows
    constant: _Number


class _Layer(msgspec.Struct, omit_defaults=True):
    filters: list[list[list[_Number]]]
    keep: list[_Position]
    bias: list[list[_Number]]
    names: tuple[str, ...] | None = None
    offsets: _Rows | None = None
    stage: str | None = None
    caption: str | None = None
    running: _Running | None = None


class _Domain(msgspec.Struct):
    low: list[_Number]
    high: list[_Number]
    ball: bool = False
    reach: Annotated[float, msgspec.Meta(ge=1, le=1e300)] = 1.0


class _Input(msgspec.Struct, omit_defaults=True):
    column: str
    low: _Number
    high: _Number
    category: str | None = None
    unit: str = ""


class _File(msgspec.Struct, omit_defaults=True):
    format: int
    input_shift: list[_Number]
    input_scale: list[_Number]
    layers: list[_Layer]
    readout: list[list[_Number]]
    constant: _Number
    domain: _Domain | None = None
    inputs: list[_Input] | None = None
    outcome: str | None = None
    settings: dict[str, Any] | None = None
    outcome_range: tuple[_Number, _Number] | None = None
    measured: Measured | None = None
    input_names: tuple[str, ...] | None = None
    notation: int = 1


def load(path: files.PathLike) -> Network:
    """Read a saved network. Call it on an (n, d) array to get n outputs."""
    network = from_json(files.read(path, limits.NETWORK_FILE))
    table = (network.settings or {}).get("table")
    beside = [Path(path).parent / table] if isinstance(table, str) and table.isprintable() else []
    return replace(network, sources=files.located(path, *beside))


def from_json(data: bytes) -> Network:
    return from_document(parse_json(data, "network"))


def parse_json(data: bytes, kind: str) -> Any:
    """The JSON value in one of our files; `kind` names the file in messages."""
    size = len(data) / files.MEGABYTE
    limits.NETWORK_FILE.refuse_above(size, f"The {kind} file", "use a smaller one")
    try:
        return json.loads(data)
    except (ValueError, RecursionError):
        raise InputError(f"The {kind} file is not complete JSON; save it again.") from None


def check_document(document: Any, schema: type[T], kind: str, newest: int) -> T:
    """A JSON value as `schema`, once its format is known to be one that we read."""
    version = document.get("format") if isinstance(document, dict) else None
    if version is None:
        raise InputError(f"This is not a {kind} file; choose one that mdcnn saved.")
    if version not in range(1, newest + 1):
        raise InputError(
            f"The {kind} file has format {quote(version)}, and this mdcnn reads up to {newest}; "
            "update mdcnn."
        )
    try:
        return msgspec.convert(document, schema)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise InputError(f"The {kind} file is damaged ({error}); save it again.") from None


def from_document(document: Any) -> Network:
    file = check_document(document, _File, "network", FORMAT)
    cells = sum(len(layer.filters) * len(layer.keep) for layer in file.layers)
    limits.CELLS.refuse_above(cells, "The network", "choose a smaller one")
    try:
        layers = tuple(map(_read_layer, file.layers))
        readout = np.array(file.readout)
    except ValueError:
        raise InputError(
            "The network file is damaged (an array's rows differ in length); save it again."
        ) from None
    return Network(
        np.array(file.input_shift),
        np.array(file.input_scale),
        layers,
        readout,
        file.constant,
        _read_domain(file.domain) if file.domain else None,
        tuple(Input(**msgspec.structs.asdict(i)) for i in file.inputs) if file.inputs else None,
        file.outcome,
        file.settings,
        file.outcome_range,
        file.measured,
        file.input_names,
        file.notation,
    )


def to_json(network: Network) -> bytes:
    return msgspec.json.encode(_write(network))


def to_document(network: Network) -> dict[str, Any]:
    return msgspec.to_builtins(_write(network))


def _write(network: Network) -> _File:
    box = network.domain
    return _File(
        FORMAT,
        network.input_shift.tolist(),
        network.input_scale.tolist(),
        [_write_layer(layer) for layer in network.layers],
        network.readout.tolist(),
        float(network.constant),
        _Domain(box.low.tolist(), box.high.tolist(), box.ball, box.reach) if box else None,
        [_Input(**asdict(source)) for source in network.inputs] if network.inputs else None,
        network.outcome,
        dict(network.settings) if network.settings else None,
        network.outcome_range,
        network.measured,
        network.input_names,
        network.notation,
    )


def _write_layer(layer: Layer) -> _Layer:
    running = layer.running
    return _Layer(
        layer.filters.tolist(),
        layer.keep.tolist(),
        layer.bias.tolist(),
        layer.names,
        None if layer.offsets is None else _shorten(layer.offsets),
        layer.stage,
        layer.caption,
        _Running(_shorten(running.weights), float(running.constant)) if running else None,
    )


def _read_layer(layer: _Layer) -> Layer:
    def expand(rows: _Rows) -> Array:
        if len(rows) != len(layer.filters):
            raise ValueError
        return np.array([r if isinstance(r, list) else [r] * len(layer.keep) for r in rows])

    running = layer.running
    return Layer(
        np.array(layer.filters),
        np.array(layer.keep, dtype=np.int64),
        np.array(layer.bias),
        layer.names,
        None if layer.offsets is None else expand(layer.offsets),
        layer.stage,
        layer.caption,
        Readout(expand(running.readout), running.constant) if running else None,
    )


def _read_domain(box: _Domain) -> Domain:
    low, high = np.array(box.low), np.array(box.high)
    if low.shape != high.shape or not (low < high).all():
        raise InputError("The network file is damaged (its domain is empty); save it again.")
    return Domain(low, high, box.ball, box.reach)


def _shorten(array: Array) -> _Rows:
    return [row[0] if min(row) == max(row) else row for row in array.tolist()]
