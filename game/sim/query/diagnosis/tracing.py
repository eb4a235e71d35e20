"""Follows a jam downstream, or a shortage upstream, to where it begins."""

from collections.abc import Iterator

from game.catalog.tables import TRAITS
from game.sim.core import Core
from game.sim.query.diagnosis.findings import Inspection, Lead
from game.sim.query.diagnosis.machines import MachineDiagnosis
from game.sim.query.diagnosis.trunks import TrunkDiagnosis

Causes = dict[tuple[int, int], Inspection]
"""By a building's number and the lane of trunk that was followed through it."""


def diagnosis_of(simulation: Core, number: int) -> MachineDiagnosis | TrunkDiagnosis:
    has_arms = TRAITS["arms"][simulation.world.buildings.rows["kind"][number]]
    return (TrunkDiagnosis if has_arms else MachineDiagnosis)(simulation, number)


def first_cause(simulation: Core, number: int, known: Causes) -> Inspection:
    """`known` holds the causes already found from other buildings, and learns this one."""
    return next(filter(None, tracing(simulation, number, known)))


def tracing(simulation: Core, number: int, known: Causes) -> Iterator[Inspection | None]:
    """Yield None after each building on the way, so that a long search can pause, and then the
    first cause."""
    found: Lead | Inspection = Lead(number)
    path, crossed = set[tuple[int, int]](), set[int]()
    while isinstance(found, Lead):
        key = found.number, found.lane
        if key in known:
            found = known[key]
        elif key in path:
            trouble = (
                "full, and nothing leaves it" if found.downstream else "empty, and nothing feeds it"
            )
            patient = diagnosis_of(simulation, found.number)
            found = patient.inspection(reason=f"This loop is {trouble}.")
        else:
            path.add(key)
            found = diagnosis_of(simulation, found.number).follow(found, crossed)
            yield None
    known.update(dict.fromkeys(path, found))
    yield found
