"""Looks the starter designs up. Each is built when it is first asked for."""

from collections.abc import Iterator
from functools import cache

from game.planning.starter.belts import belt_design
from game.planning.starter.design import JOBS, Design, Scale
from game.planning.starter.mining import example
from game.planning.starter.ports import port_design
from game.planning.starter.trunks import trunk_design


@cache
def design(job: str, scale: Scale) -> Design:
    """Its top left tile or block is the origin. `mining.fitted` puts a mine or pump on a field."""
    if scale not in JOBS[job].scales:
        raise ValueError(f"{job} has no design for a {scale.name.lower()}")
    if not JOBS[job].inputs:
        return example(JOBS[job], scale)
    if scale == Scale.TRUNK:
        return trunk_design(design(job, Scale.PORT))
    return (belt_design if scale == Scale.BELT else port_design)(JOBS[job])


def all_designs() -> Iterator[Design]:
    for scale in Scale:
        yield from (design(name, scale) for name, job in JOBS.items() if scale in job.scales)
