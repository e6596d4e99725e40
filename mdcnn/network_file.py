"""The network file: JSON that any language can run, and that runs no code when loaded."""

import json
from dataclasses import asdict
from typing import Annotated, Any, TypeVar

import msgspec
import numpy as np

from mdcnn import files, limits
from mdcnn.arrays import Array, Indices
from mdcnn.domain import Domain
from mdcnn.errors import InputError, quote
from mdcnn.network import Input, Layer, Measured, Network, Readout

FORMAT = 2  # the newest; a network that format 1 can hold is written in that

T = TypeVar("T")
_Number = Annotated[float, msgspec.Meta(ge=-1e300, le=1e300)]
_Position = Annotated[int, msgspec.Meta(ge=0, le=2**31)]
_Rows = list[_Number | list[_Number]]  # in notes, one number stands for a whole row of it
# What a network and its file hold in the same form.
_COPIED = (
    "outcome",
    "outcome_range",
    "measured",
    "input_names",
    "notation",
    "grid",
    "shared_readout",
    "classes",
)


class _Running(msgspec.Struct):
    readout: _Rows
    constant: _Number


class _Layer(msgspec.Struct, omit_defaults=True):
    filters: list[list[_Rows]]
    keep: list[_Position | list[_Position]]
    bias: list[list[_Number]]
    names: tuple[str, ...] | None = None
    offsets: _Rows | None = None
    stage: str | None = None
    caption: str | None = None
    running: _Running | None = None
    shared_bias: bool = False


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
    readout: list[_Rows]
    constant: _Number | list[_Number]
    domain: _Domain | None = None
    inputs: list[_Input] | None = None
    outcome: str | None = None
    settings: dict[str, Any] | None = None
    outcome_range: tuple[_Number, _Number] | None = None
    measured: Measured | None = None
    input_names: tuple[str, ...] | None = None
    notation: int = 1
    grid: tuple[int, ...] | None = None
    shared_readout: bool = False
    classes: tuple[str, ...] | None = None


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
        raise _damaged(error, kind) from None


def from_document(document: Any) -> Network:
    """The network in a file's JSON value."""
    file = check_document(document, _File, "network", FORMAT)
    keeps = [_array(layer.keep, np.int64) for layer in file.layers]
    cells = sum(
        len(layer.filters) * keep.size for layer, keep in zip(file.layers, keeps, strict=True)
    )
    limits.CELLS.refuse_above(cells, "The network", "choose a smaller one")
    return Network(
        _array(file.input_shift),
        _array(file.input_scale),
        tuple(map(_read_layer, file.layers, keeps)),
        _widened(_array(file.readout), file.shared_readout, keeps[-1].size if keeps else 0),
        _array(file.constant) if isinstance(file.constant, list) else file.constant,
        _read_domain(file.domain) if file.domain else None,
        tuple(Input(**msgspec.structs.asdict(i)) for i in file.inputs) if file.inputs else None,
        settings=file.settings,
        **{name: getattr(file, name) for name in _COPIED},
    )


def to_json(network: Network) -> bytes:
    return msgspec.json.encode(_write(network))


def to_document(network: Network) -> dict[str, Any]:
    return msgspec.to_builtins(_write(network))


def _write(network: Network) -> _File:
    box, is_plain = network.domain, network.is_plain
    return _File(
        1 if is_plain else 2,
        network.input_shift.tolist(),
        network.input_scale.tolist(),
        [_write_layer(layer, is_plain) for layer in network.layers],
        (network.readout if is_plain else network.stored_readout).tolist(),
        np.asarray(network.constant, float).tolist(),
        _Domain(box.low.tolist(), box.high.tolist(), box.ball, box.reach) if box else None,
        [_Input(**asdict(source)) for source in network.inputs] if network.inputs else None,
        settings=dict(network.settings) if network.settings else None,
        **{name: getattr(network, name) for name in _COPIED},
    )


def _write_layer(layer: Layer, in_full: bool) -> _Layer:
    running = layer.running
    return _Layer(
        layer.filters.tolist(),
        layer.keep.tolist(),
        (layer.bias if in_full else layer.stored_bias).tolist(),
        layer.names,
        None if layer.offsets is None else _shorten(layer.offsets),
        layer.stage,
        layer.caption,
        _Running(_shorten(running.weights), float(running.constant)) if running else None,
        layer.shared_bias,
    )


def _read_layer(layer: _Layer, keep: Indices) -> Layer:
    def expand(rows: _Rows) -> Array:
        if len(rows) != len(layer.filters):
            raise _damaged("a layer's notes miscount its channels")
        return _array([row if isinstance(row, list) else [row] * keep.size for row in rows])

    running = layer.running
    return Layer(
        _array(layer.filters),
        keep,
        _widened(_array(layer.bias), layer.shared_bias, keep.size),
        layer.names,
        None if layer.offsets is None else expand(layer.offsets),
        layer.stage,
        layer.caption,
        Readout(expand(running.readout), running.constant) if running else None,
        layer.shared_bias,
    )


def _read_domain(box: _Domain) -> Domain:
    low, high = np.array(box.low), np.array(box.high)
    if low.shape != high.shape or not (low < high).all():
        raise _damaged("its domain is empty")
    return Domain(low, high, box.ball, box.reach)


def _damaged(fault: object, kind: str = "network") -> InputError:
    return InputError(f"The {kind} file is damaged ({fault}); save it again.")


def _array(rows: list[Any], kind: type = float) -> Any:
    try:
        return np.array(rows, kind)
    except ValueError:
        raise _damaged("an array's rows differ in length") from None


def _widened(array: Array, is_shared: bool, width: int) -> Array:
    """Shared weights that were written once, at every position."""
    is_once = is_shared and array.shape[-1] == 1
    return np.broadcast_to(array, (*array.shape[:-1], width)) if is_once else array


def _shorten(array: Array) -> _Rows:
    return [row[0] if min(row) == max(row) else row for row in array.tolist()]
