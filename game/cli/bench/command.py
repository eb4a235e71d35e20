"""`shapemill bench` and the commands under it."""

from pathlib import Path
from typing import Annotated

import typer

from game.cli.terminal.deferred import defer, new_app
from game.cli.terminal.options import MAX_BUILDINGS, AsJson
from game.errors import InputError

BENCHMARKS = {
    "edits": "Time single edits, pasting, deleting and undoing.",
    "frames": "Time frames at each detail level.",
    "resting": "Time settled blueprints, with and without rest.",
    "trains": "Time a long ride, and many working trains.",
    "trunks": "Time full trunks, and a long drag.",
}

benchmarks = new_app()
for name, summary in BENCHMARKS.items():
    defer(benchmarks, name, f"game.cli.bench.{name}:bench_{name}", summary)


@benchmarks.callback(invoke_without_command=True)
def bench(
    context: typer.Context,
    buildings: Annotated[
        int, typer.Option(min=1, max=MAX_BUILDINGS, help="About how many each scene has.")
    ] = 1_000_000,
    only: Annotated[
        list[str] | None, typer.Option(metavar="PART", help="Run just this part. Repeatable.")
    ] = None,
    endgame: Annotated[
        Path | None,
        typer.Option(metavar="SAVE", help="Autoplay's last factory. Otherwise it is played anew."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Run every benchmark on the built-in scenes, or one of the commands below."""
    if context.invoked_subcommand and as_json:
        raise InputError(f"put --json after {context.invoked_subcommand}")
    if context.invoked_subcommand is None:
        from game.cli.bench.suite import run_suite

        run_suite(only or (), buildings, endgame, as_json)
