"""Previews and lays what is in hand. All of it runs on the simulation thread."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from game.planning.ground import Cell
from game.planning.laying import Withheld
from game.planning.lines import WIRE
from game.planning.pointing import Pointer
from game.planning.proposal import Proposal
from game.planning.refusals import explained, miner_for, refusal
from game.planning.stations import named
from game.planning.tools import Drag, Paste, Tool
from game.sim.simulation import Simulation
from game.world.commands import IS_REFUSED, Outcome, Verdict
from game.world.layout import Building, Layout


@dataclass(frozen=True, eq=False)
class Preview:
    layout: Layout
    verdicts: NDArray[np.uint8]
    displaced: Layout
    """These buildings would go to make room."""
    refusal: str
    named: Building | None
    """This building's connectors are worth naming: a lone ghost, or what a wire is held over."""
    offer: str = ""
    """This kind would work the field, where the one in hand is refused."""
    open_ends: int = 0
    """So many belts or pipes end side by side where the drag starts, if there are several."""
    remark: str = ""
    turns: int = 0
    """These two are as in a `Proposal`."""


def preview_of(hand: Tool | Paste, drag: Drag, sim: Simulation) -> Preview:
    build = hand.command(drag, sim.world)
    verdicts, displaced = sim.world.plan(build)
    why = refusal(build, verdicts, sim.world)
    offer = miner_for(build, verdicts, sim.world) if isinstance(hand, Tool) else ""
    if isinstance(build, Withheld):
        verdicts, displaced = np.maximum(verdicts, Verdict.OCCUPIED.value), displaced[:0]
    named = next(iter(build.layout)) if len(build.layout) == 1 else None
    if isinstance(hand, Tool) and hand.line == WIRE:
        named = building_at(drag.legs[-1].end, drag.legs[-1].floor, sim)
    ends = hand.open_ends(drag, sim.world) if isinstance(hand, Tool) else None
    count = len(ends.ahead) if ends else 0
    layout, gone = build.layout, sim.world.layout_of(displaced)
    if not isinstance(build, Proposal):
        return Preview(layout, verdicts, gone, why, named, offer, count)
    layout, verdicts = layout.joined(build.left_out), _with_left_out(build, verdicts)
    why = build.why or why
    return Preview(layout, verdicts, gone, why, named, offer, count, build.remark, build.turns)


def lay(hand: Tool | Paste, drag: Drag, sim: Simulation) -> Outcome:
    """What is refused is left out first, since a command that lifts anything is all or nothing."""
    build = hand.command(drag, sim.world)
    verdicts = sim.world.judge(build)
    why = refusal(build, verdicts, sim.world)
    if isinstance(build, Withheld):
        return explained(
            Outcome(sim.tick, verdicts=np.maximum(verdicts, Verdict.OCCUPIED.value)), why
        )
    standing = named(build.layout.where(~IS_REFUSED[verdicts]), sim)
    outcome = sim.execute(replace(build, layout=standing))
    if isinstance(build, Proposal):
        verdicts, why = _with_left_out(build, verdicts), build.why or why
    return explained(replace(outcome, verdicts=verdicts), why)


def _with_left_out(build: Proposal, verdicts: NDArray[np.uint8]) -> NDArray[np.uint8]:
    return np.append(verdicts, np.full(len(build.left_out), Verdict.OCCUPIED, np.uint8))


def building_at(cell: Cell, floor: int, sim: Simulation) -> Building | None:
    return Pointer(cell, floor).building(sim.world)
