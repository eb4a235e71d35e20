"""`shapemill export`: a save or a blueprint as a shapez 2 blueprint."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from game.cli.factories.unsaved import tell_of_unsaved_edits
from game.cli.files.overwriting import write_output
from game.cli.terminal.output import progress, tell
from game.errors import InputError, naming
from game.storage.saves.read_write import is_save, read_save
from game.storage.shapez2.exporting import plain_blueprint
from game.storage.shapez2.importing import Imported, read_blueprint
from game.world.area import Area
from game.world.arranging import centred

NEAR_ORIGIN = Area(-1000, -1000, 1000, 1000)


def export(
    file: Annotated[Path, typer.Argument(help="A save or a shapez 2 blueprint.")],
    out: Annotated[Path, typer.Argument(help="The .spz2bp file to write.")],
) -> None:
    """Write the buildings as a shapez 2 blueprint."""
    with progress() as announce:
        announce("Reading", None)
        with naming(file):
            layout, skipped = _buildings(file)
            announce("Writing", None)
            text, left_out = plain_blueprint(layout)
        with naming(out):
            if is_save(out):
                raise InputError("it is a save, which a blueprint must not replace")
            write_output(out, text.encode())
    for name, count in sorted((Counter(skipped) + Counter(left_out)).items()):
        tell(f"left out {name} ({count:,})")


def _buildings(file: Path) -> Imported:
    if not is_save(file):
        return read_blueprint(file)
    tell_of_unsaved_edits(file, save := read_save(file))
    layout = save.state.layout
    # A blueprint is held by its origin, so one that lies far from it could not be placed.
    return Imported(layout if NEAR_ORIGIN.meets(layout.area()) else centred(layout), {})
