"""How commands report: progress on a terminal's standard error, results on standard output."""

import json
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

Report = dict[str, Any]
Announce = Callable[[str, float | None], None]
"""Says what is being done, and what share of it is finished if that is known."""


@contextmanager
def progress() -> Iterator[Announce]:
    if not sys.stderr.isatty():
        yield lambda *_: None
        return
    from rich.console import Console  # only a bar on a terminal needs it
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn()
    console = Console(stderr=True, soft_wrap=True)  # a path in a message must stay in one piece
    with Progress(*columns, console=console, transient=True) as bar:
        task = bar.add_task("", total=None)

        def announce(doing: str, share: float | None) -> None:
            total = None if share is None else 1
            bar.update(task, description=doing, total=total, completed=share or 0)

        yield announce


def show(report: Report, as_json: bool) -> None:
    print(json.dumps(report) if as_json else "\n".join(_lines(report, "")))


def tell(news: str) -> None:
    """Say something that is no result, in one line on standard error."""
    print(f"shapemill: {printable(news)}", file=sys.stderr)


def printable(text: str) -> str:
    """Players' text on one line, with nothing in it that a terminal would act on."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)


def _lines(report: Mapping[str, Any], indent: str) -> Iterator[str]:
    width = max((len(printable(name)) for name in report), default=0)
    for name, value in report.items():
        label = indent + printable(name).ljust(width)
        if not isinstance(value, Mapping):
            yield f"{label}  {value:,}" if type(value) in (int, float) else f"{label}  {value}"
        elif value:
            yield label.rstrip()
            yield from _lines(value, indent + "  ")
