"""Sizes a recipe for a rate: each step becomes a bank of the library's modules."""

from dataclasses import dataclass, replace
from functools import cache
from math import ceil

import numpy as np

from game.campaign.recipes import FromField, Product, Recipe, Step
from game.catalog.kind import BLOCK, EAST, NORTH, SOUTH, WEST, Carries
from game.catalog.kinds import NUMBER
from game.planning.starter.design import FULL_LANE, JOBS, Design, Scale
from game.planning.starter.designs import design
from game.planning.starter.trunks import trunk_design
from game.shapes.operations import Operation
from game.world.blocks import port_lanes
from game.world.layout import Layout
from game.world.trunk_pieces import Arm, piece_in


@dataclass(frozen=True)
class Need:
    """A shape or a paint that comes out of the ground."""

    product: Product
    ports: float


@dataclass(frozen=True, eq=False)
class Bank:
    design: Design
    feeds: tuple["Bank | Need", ...]
    """One for each of the design's inputs."""
    product: Product


@cache
def sized(recipe: Recipe, ports: float) -> Bank | Need:
    """No feed is shared, since a full trunk that is split and joined again loses rate."""
    if isinstance(recipe, FromField):
        return Need(recipe.product, ports)
    # One module fills one port without its second result, so a rotator would add nothing there.
    turn = recipe.turn_for_spare if ports > 1 else None
    ports = ports / 2 if turn else ports
    count = ceil(ports)
    bank = _bank(_job_of(recipe), count, turn)
    shares = (end.rate / FULL_LANE[end.carries] / Scale.PORT.value / count for end in bank.inputs)
    feeds = (
        sized(recipe.inputs[end.number], ports * share)
        for end, share in zip(bank.inputs, shares, strict=True)
    )
    return Bank(bank, tuple(feeds), recipe.product)


def carrier_of(product: Product) -> Carries:
    return Carries.MAIN if isinstance(product, int) else Carries.TRUNK


def _job_of(step: Step) -> str:
    return next(name for name, job in JOBS.items() if job.machine == step.method.kind)


@cache
def _bank(job: str, count: int, turn: Operation | None) -> Design:
    module = design(job, Scale.PORT)
    module = _with_spare_turned(module, turn) if turn else _with_one_output(module)
    return module if count == 1 else trunk_design(module, count)


def _with_spare_turned(module: Design, turn: Operation) -> Design:
    """The second result goes through a rotating module and joins the first, which doubles it."""
    kept, spare = sorted(module.outputs, key=lambda end: end.number)
    rotator = design(next(name for name, job in JOBS.items() if job.operation == turn), Scale.PORT)
    side = SOUTH if spare.y > kept.y else NORTH
    pieces = [
        piece_in((1, kept.y), Carries.TRUNK, [Arm(WEST)], [Arm(EAST)]),
        piece_in((2, spare.y), Carries.TRUNK, [Arm(WEST)], [Arm(side ^ 2)]),
        piece_in((2, kept.y), Carries.TRUNK, [Arm(WEST), Arm(side)], [Arm(EAST)]),
    ]
    layout = module.layout.joined(rotator.layout.moved(BLOCK, spare.y * BLOCK))
    flows = tuple(flow._replace(lanes=2) for flow in module.job.outputs if flow.number == 0)
    return replace(
        module,
        job=module.job._replace(outputs=flows),
        layout=layout.joined(Layout.of(filter(None, pieces))),
        outputs=(kept._replace(x=2, rate=2 * kept.rate),),
    )


def _with_one_output(module: Design) -> Design:
    """A recipe takes a machine's first result, so trash stands in for the port of the other."""
    rows, (kept,) = module.layout.rows.copy(), (end for end in module.outputs if end.number == 0)
    is_port = (rows["kind"] == NUMBER["launcher"]) & (port_lanes(rows) >= 0)
    spare = np.isin(rows["y"] // BLOCK, [end.y for end in module.outputs if end != kept])
    rows["kind"][is_port & spare] = NUMBER["trash"]
    job = module.job._replace(outputs=tuple(f for f in module.job.outputs if f.number == 0))
    return replace(module, job=job, layout=Layout(rows, module.layout.settings), outputs=(kept,))
