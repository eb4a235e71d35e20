"""Starts and resumes simulations together with their referee."""

from collections.abc import Sequence
from typing import Any

import msgspec

from game.campaign.flows import Flows, SavedFlows
from game.campaign.goals import Campaign
from game.campaign.progress import Progress
from game.campaign.reading import campaign
from game.campaign.referee import Referee
from game.campaign.statistics import Statistics
from game.catalog.pack import Pack
from game.errors import InputError
from game.sim.simulation import Simulation
from game.sim.state import State
from game.sim.tick.live import TICKS_A_SECOND


class _Saved(msgspec.Struct, forbid_unknown_fields=True):
    goals: Progress | None
    statistics: Any
    campaign: str = ""
    flows: SavedFlows | None = None


def new_game(
    seed: int,
    sandbox: bool = False,
    threads: int | None = None,
    packs: Sequence[Pack] = (),
    campaign_name: str = "",
) -> Simulation:
    """Without a name the campaign is the game's own."""
    simulation = Simulation.new(seed, threads, packs)
    referee = Referee(
        simulation, None if sandbox else Progress(), Statistics(), Flows(0), campaign_name
    )
    simulation.ledger.referee = referee
    referee.announce()
    return simulation


def resume(state: State, threads: int | None = None) -> Simulation:
    """The hash is the one that was saved, so a state that had no referee gets none."""
    if state.progress is None:
        return Simulation.restore(state, threads)
    try:
        saved = msgspec.convert(state.progress, _Saved)
    except msgspec.ValidationError as error:
        raise InputError(f"its progress is damaged: {str(error)!r:.200}") from None
    statistics = Statistics.restored(saved.statistics)
    if statistics.second > state.tick // TICKS_A_SECOND:
        raise InputError("its statistics run into the future")
    played = campaign(saved.campaign, state.packs)
    if saved.goals:
        _check(saved.goals, state, played)
    simulation = Simulation.restore(state, threads)
    flows = Flows(state.tick)
    if saved.flows:
        flows.restore(saved.flows, simulation.ledger.work)
    referee = simulation.ledger.referee = Referee(
        simulation, saved.goals, statistics, flows, saved.campaign
    )
    if saved.goals and not saved.flows:
        # It was saved under an older campaign, whose open goals were others.
        referee.announce()
    return simulation


def watch(simulation: Simulation) -> None:
    """Give a world with no referee one that keeps statistics, and sets no goals."""
    if not simulation.ledger.referee:
        # What rests has kept no record of its work, since nobody wanted one.
        simulation.disturb_all()
        simulation.ledger.referee = Referee(
            simulation, None, Statistics(simulation.tick), Flows(simulation.tick)
        )


def referee_of(simulation: Simulation) -> Referee:
    referee = simulation.ledger.referee
    assert isinstance(referee, Referee)
    return referee


def _check(progress: Progress, state: State, played: Campaign) -> None:
    if state.rig:
        raise InputError("it has goals, but no map")
    if unknown := progress.finished.keys() - {goal.name for goal in played.goals}:
        raise InputError(f"it has finished a goal that this version lacks: {min(unknown)[:40]!r}")
    if max(progress.endless_at, *progress.finished.values(), 0) > state.tick:
        raise InputError("it has finished a goal in the future")
    if unknown := set(progress.studied) - {research.name for research in played.research}:
        raise InputError(f"it has research that this version lacks: {min(unknown)[:40]!r}")
    for score in progress.scores.values():
        seconds = [second for second, _ in score.recent]
        in_order = seconds == sorted(set(seconds))
        if not in_order or max(seconds, default=0) > state.tick // TICKS_A_SECOND:
            raise InputError("a goal's deliveries are out of order")
        if score.last_minute() > score.total:
            raise InputError("a goal's deliveries do not add up")
