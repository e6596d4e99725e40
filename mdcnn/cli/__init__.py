"""The command line: flags in, one call on `mdcnn`, text out."""

import errno
import io
import json
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import mdcnn
from mdcnn import progress
from mdcnn.cli.flags import parse
from mdcnn.errors import InputError
from mdcnn.text import plural


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        command, settings = parse(sys.argv[1:] if arguments is None else arguments)
        if command == "serve":
            mdcnn.serve(**settings)
        elif command == "predict":
            _predict(**settings)
        elif command == "tour":
            with _progress_bar():
                mdcnn.tour(**settings)
            _write(f"Wrote {settings['out']}; open it in a browser.\n")
        else:
            _study(command, **settings)
    except InputError as error:
        print(error, file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        sys.stdout = io.StringIO()
    return 0


def _study(command: str, out: str | None = None, as_json: bool = False, **settings: Any) -> None:
    from mdcnn.cli import printing

    if out is not None:  # before the work, so that none is lost to a slip in the name
        from mdcnn.saving import check_output
        from mdcnn.studies.recipes import REPORTS

        inputs = [settings.get(name) for name in ("table", "network", "start")]
        check_output(out, command in REPORTS, inputs)
    with _progress_bar():
        outcome = getattr(mdcnn, command)(**settings)
    if out is not None:
        mdcnn.save(outcome, out)
    if as_json:
        summary = outcome if isinstance(outcome, list) else outcome.summary()
        _write(json.dumps(summary, indent=1) + "\n")
    else:
        _write(printing.text(outcome) + "\n")
        with _progress_bar():
            rivals = printing.against_rivals(outcome)
        _write(f"\n{rivals}\n" * bool(rivals))


def _predict(network: str, table: str, out: str | None = None, **reading: Any) -> None:
    from mdcnn.export import export_table

    found = mdcnn.predict(network, table, out=out, **reading)
    if out is None:
        _write(export_table(found, ".csv", None))
    else:
        made, flagged = int(found["prediction"].count()), int((found["flag"] != "").sum())
        _write(f"Wrote {out}: {plural(made, 'prediction')}, {plural(flagged, 'flagged row')}.\n")


def _write(output: str | bytes) -> None:
    """Print. Here, and only here, an EINVAL is Windows's word for a closed pipe."""
    try:
        if isinstance(output, bytes):
            sys.stdout.buffer.write(output)
        else:
            sys.stdout.write(output)
        sys.stdout.flush()
    except OSError as error:
        if error.errno == errno.EINVAL and sys.platform == "win32":
            raise BrokenPipeError from error
        raise


@contextmanager
def _progress_bar() -> Iterator[None]:
    from tqdm import tqdm

    layout = "{percentage:3.0f}% {bar:24} {desc}"
    with tqdm(
        total=1.0, bar_format=layout, delay=0.7, leave=False, disable=None, miniters=0
    ) as bar:

        def show(fraction: float, text: str) -> None:
            bar.set_description_str(text, refresh=False)
            bar.update(fraction - bar.n)

        with progress.listen(show):
            yield
