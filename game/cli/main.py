"""The `shapemill` command."""

import sys
from io import TextIOWrapper

import typer

from game.cli.autoplay import autoplay
from game.cli.bench.edits import bench_edits
from game.cli.bench.frames import bench_frames
from game.cli.bench.resting import bench_resting
from game.cli.bench.suite import bench
from game.cli.bench.trains import bench_trains
from game.cli.bench.trunks import bench_trunks
from game.cli.examples.command import examples
from game.cli.export import export
from game.cli.pack import pack_check, pack_new
from game.cli.play import main_menu, play
from game.cli.replay import replay
from game.cli.run import run
from game.cli.shape import shape
from game.cli.shot import shot
from game.cli.terminal.output import printable
from game.errors import InputError

BAD_INPUT = 2

app = typer.Typer(
    help="Shapemill, a 2D factory game.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
benchmarks = typer.Typer(callback=bench, invoke_without_command=True)
packs = typer.Typer(help="Start a pack of machines and campaigns, or check one.")
app.callback(invoke_without_command=True)(main_menu)
app.command()(play)
app.command()(run)
app.command()(autoplay)
app.command()(replay)
app.command()(export)
app.command()(shape)
app.command()(shot)
app.command()(examples)
app.add_typer(packs, name="pack")
packs.command("new")(pack_new)
packs.command("check")(pack_check)
app.add_typer(benchmarks, name="bench")
benchmarks.command("edits")(bench_edits)
benchmarks.command("frames")(bench_frames)
benchmarks.command("resting")(bench_resting)
benchmarks.command("trains")(bench_trains)
benchmarks.command("trunks")(bench_trunks)


def main(arguments: list[str] | None = None) -> int:
    if isinstance(sys.stdout, TextIOWrapper):
        # A pipe on Windows has a code page, which lacks most letters that a label can hold.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        return int(app(arguments, prog_name="shapemill", standalone_mode=False) or 0)
    except InputError as error:
        cause = str(error)
    except typer.TyperException as error:
        cause = error.format_message()
    print(f"shapemill: {printable(cause)}", file=sys.stderr)
    return BAD_INPUT
