"""Sizes a recipe for a rate: each step becomes a bank of the library's modules."""

from dataclasses import dataclass, replace
from functools import cache
from math import ceil

import numpy as np

from game.campaign.recipes import FromField, Product, Recipe, Step
from game.catalog.kind import BLOCK, Carries
from game.catalog.kinds import NUMBER
from game.planning.starter.design import FULL_LANE, JOBS, Design, Scale
from game.planning.starter.designs import design
from game.planning.starter.trunks import trunk_design
from game.world.blocks import port_lanes
from game.world.layout import Layout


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
    count = ceil(ports)
    bank = _bank(_job_of(recipe), count)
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
def _bank(job: str, count: int) -> Design:
    module = _with_one_output(design(job, Scale.PORT))
    return module if count == 1 else trunk_design(module, count)


def _with_one_output(module: Design) -> Design:
    """A recipe takes a machine's first result, so trash stands in for the port of the other."""
    rows, (kept,) = module.layout.rows.copy(), (end for end in module.outputs if end.number == 0)
    is_port = (rows["kind"] == NUMBER["launcher"]) & (port_lanes(rows) >= 0)
    spare = np.isin(rows["y"] // BLOCK, [end.y for end in module.outputs if end != kept])
    rows["kind"][is_port & spare] = NUMBER["trash"]
    job = module.job._replace(outputs=tuple(f for f in module.job.outputs if f.number == 0))
    return replace(module, job=job, layout=Layout(rows, module.layout.settings), outputs=(kept,))
