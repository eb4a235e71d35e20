"""`shapemill replay`: plays a recording again and checks it."""

from pathlib import Path
from typing import Annotated

import typer

from game.campaign.games import resume
from game.catalog.kinds import use_packs
from game.cli.terminal.options import AsJson, Threads
from game.cli.terminal.output import progress, show, tell
from game.errors import naming
from game.sim import recording
from game.storage.saves.recordings import read_recording


def replay(
    file: Annotated[Path, typer.Argument(metavar="RECORDING", help="From `play --record`.")],
    threads: Threads = None,
    as_json: AsJson = False,
) -> None:
    """Replay a recording and check its hashes. The exit status is 1 if one differs."""
    with progress() as announce, naming(file):
        announce("Building", None)
        tape = read_recording(file)
        use_packs(tape.start.packs)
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
        tell(f"{file}: its hashes from tick {differs} on cannot be compared: {cause}")
    elif differs is not None:
        tell(f"{file}: the world differs at tick {differs}")
        raise typer.Exit(1)
