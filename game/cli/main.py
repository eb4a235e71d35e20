"""The `shapemill` command."""

import sys
from io import TextIOWrapper

import typer

from game.cli.terminal.deferred import defer, new_app
from game.cli.terminal.output import tell
from game.errors import InputError

BAD_INPUT = 2
COMMANDS = {
    "play": ("play:play", "Open a save, a blueprint, a new game or the main menu."),
    "run": ("run:run", "Simulate with no window, and report."),
    "autoplay": ("autoplay:autoplay", "Play the campaign through a player's commands."),
    "replay": ("replay:replay", "Replay a recording and check its hashes."),
    "export": ("export:export", "Write the buildings as a shapez 2 blueprint."),
    "shape": ("shape:shape", "Print the result of a shape operation."),
    "shot": ("shot:shot", "Draw a factory to a PNG file."),
    "examples": ("examples.command:examples", "Build the example factories anew."),
    "pack": ("pack:packs", "Start a pack of machines and campaigns, or check one."),
    "bench": ("bench.command:benchmarks", "Run the benchmarks."),
}
"""Where each is in `game.cli`, and its line in `--help`."""

app = new_app()
for name, (target, summary) in COMMANDS.items():
    defer(app, name, f"game.cli.{target}", summary)


@app.callback(invoke_without_command=True)
def main_menu(context: typer.Context) -> None:
    """Shapemill, a 2D factory game. With no command, it opens the main menu."""
    if context.invoked_subcommand is None:
        from game.cli.play import play

        play()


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
    tell(cause)
    return BAD_INPUT
