"""`shapemill autoplay`: plays the campaign with no window, and reports what each goal took."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from game.autoplay.player import Player, StuckError
from game.autoplay.playing import Stage, play
from game.campaign.games import new_game, resume
from game.campaign.reading import campaign
from game.cli.factories.unsaved import tell_of_unsaved_edits
from game.cli.files.overwriting import check_save_target, keeping_old_save
from game.cli.terminal.options import AsJson, Threads
from game.cli.terminal.output import progress, show, tell
from game.errors import InputError, naming
from game.sim.simulation import Simulation
from game.storage.saves.read_write import Save, read_save, write_save
from game.ui.factory.opening import MAX_SEED

_STUCK = 1


def autoplay(
    seed: Annotated[
        int | None, Option(min=0, max=MAX_SEED, help="Play a new game on this map.")
    ] = None,
    source: Annotated[
        Path | None, Option("--from", metavar="SAVE", help="Carry on from a stage that it saved.")
    ] = None,
    until: Annotated[str, Option(metavar="GOAL", help="Stop once this goal is finished.")] = "",
    save: Annotated[Path | None, Option(help="Save the world here at the end.")] = None,
    threads: Threads = None,
    as_json: AsJson = False,
) -> None:
    """Play the campaign through the commands that a player has."""
    if (seed is None) == (source is None):
        raise InputError("give either --seed or --from")
    goals = campaign("", ()).goals
    if until and all(goal.name != until for goal in goals):
        raise InputError(f"--until: the campaign has no goal named {until[:40]!r}")
    digest = check_save_target(save) if save else ""
    opened, simulation = _open(source, threads) if source else (None, None)
    player = Player(simulation or new_game(seed or 0, threads=threads))
    stages, stuck = list[Stage](), ""
    with progress() as announce:
        try:
            for stage in play(
                player,
                until,
                beginning=lambda goal: announce(
                    goal.title, len(player.standing().finished_at) / len(goals)
                ),
            ):
                stages.append(stage)
        except StuckError as error:
            stuck = str(error)
        if save:
            announce("Saving", None)
            state = player.simulation.state()
            with naming(save), keeping_old_save(save, source or Path(), digest):
                kept = opened or Save(state, coached=False)
                write_save(save, replace(kept, state=state, events=b""))
    _report(player, stages, as_json)
    if stuck:
        tell(stuck)
        raise typer.Exit(_STUCK)


def _open(path: Path, threads: int | None) -> tuple[Save, Simulation]:
    with naming(path):
        save = read_save(path)
        simulation = resume(save.state, threads)
        if save.state.packs or not (
            simulation.ledger.referee and Player(simulation).standing().campaign
        ):
            raise InputError("it is not a game of the campaign without packs")
    tell_of_unsaved_edits(path, save)
    return save, simulation


def _report(player: Player, stages: list[Stage], as_json: bool) -> None:
    standing = player.standing()
    if as_json:
        report = {
            "finished": sorted(standing.finished_at, key=standing.finished_at.__getitem__),
            "complete": standing.is_complete,
            "buildings": player.world.count,
            "game_seconds": player.seconds,
            "goals": [stage._asdict() for stage in stages],
        }
        show(report, as_json)
        return
    print(f"{'Goal':<14}{'Added':>10}{'Standing':>10}{'Game s':>9}{'Wall s':>9}")
    for name, added, buildings, seconds, wall in stages:
        print(f"{name:<14}{added:>10,}{buildings:>10,}{seconds:>9,.0f}{wall:>9.1f}")
    count, minutes = len(standing.finished_at), player.seconds / 60
    ending = ", and the campaign is complete" * standing.is_complete
    print(f"Goals finished: {count} in {minutes:,.0f} minutes{ending}.")
