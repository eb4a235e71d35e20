"""`play --record`, and `shapemill replay`, which plays a recording again and checks it."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from game.campaign.games import resume
from game.cli.output import AsJson, printable, progress, show
from game.cli.overwriting import keep_old_file
from game.cli.run import Threads
from game.errors import InputError, naming
from game.sim import recording
from game.storage.saves.recordings import is_recording, read_recording, write_recording
from game.ui.factory.opening import Opening


def replay(
    file: Annotated[Path, typer.Argument(metavar="RECORDING", help="From `play --record`.")],
    threads: Threads = None,
    as_json: AsJson = False,
) -> None:
    """Replay a recording and check its hashes. The exit status is 1 if one differs."""
    with progress() as announce, naming(file):
        announce("Building", None)
        tape = read_recording(file)
        simulation = resume(tape.start, threads)
        differs = recording.replay(simulation, tape, lambda s: announce("Replaying", s))
    hashes = sum(isinstance(event.what, str) for event in tape.events)
    is_outdated = differs is not None and tape.rules != recording.RULES
    report = {
        "matches": None if is_outdated else differs is None,
        "commands": len(tape.events) - hashes,
        "hashes": hashes,
        "buildings": simulation.world.count,
        "tick": simulation.tick,
        "hash": simulation.hash(),
    }
    show(report, as_json)
    if is_outdated:
        cause = recording.changes_since(tape.rules)
        said = f"shapemill: {file}: its hashes from tick {differs} on cannot be compared: {cause}"
        print(printable(said), file=sys.stderr)
    elif differs is not None:
        print(printable(f"shapemill: {file}: the world differs at tick {differs}"), file=sys.stderr)
        raise typer.Exit(1)


@contextmanager
def recorded(
    opener: Callable[[], Opening], path: Path, opened: Path | None
) -> Iterator[Callable[[], Opening]]:
    """Records the factory that the opener opens, and writes it however the game ends."""
    if opened and path.resolve() == opened.resolve():
        raise InputError(f"{path}: the recording would replace the file being played")
    if path.is_file() and path.stat().st_size and not is_recording(path):
        raise InputError(f"{path}: it is not a recording, so it will not be replaced by one")
    recorders: list[recording.Recorder] = []

    def write() -> None:
        with naming(path):
            write_recording(path, recorders[0].recording())

    def open_and_record() -> Opening:
        opening = opener()
        with naming(path):
            keep_old_file(path)
        recorders.append(recording.Recorder(opening.simulation))
        write()  # so that a place that cannot be written is known before playing
        return opening

    try:
        yield open_and_record
    finally:
        if recorders:
            write()
