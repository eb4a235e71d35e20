"""Questions about belts: their rates, and which of them point the wrong way."""

from game.catalog.kind import Behaviour, Logic
from game.catalog.tables import CONNECTORS, TRAITS
from game.sim.core import Core
from game.sim.query.inspection import clusters_of
from game.sim.tick.lanes import rate_through
from game.sim.tick.live import TICKS_A_MINUTE
from game.world.area import Area
from game.world.layout import Building, Layout


def wrong_ways(simulation: Core, area: Area, floor: int) -> Layout:
    """The belts that end against a building which does not take them."""
    world = simulation.world
    numbers = world.numbers_in(area, range(floor, floor + 1))
    belts = world.buildings.rows[numbers]
    loose = simulation.tables.pieces.rows["next"][belts["piece"]] == 0
    ends = world.layout_of(numbers[loose & (TRAITS["behaviour"][belts["kind"]] == Behaviour.BELT)])
    outlets = CONNECTORS[TRAITS["first_port"][ends.rows["kind"]] + 1, ends.rows["rotation"]]
    beyond = ends.rows.copy()
    beyond["x"] += outlets["x"] + (outlets["side"] == 0) - (outlets["side"] == 2)
    beyond["y"] += outlets["y"] + (outlets["side"] == 1) - (outlets["side"] == 3)
    beyond["floor"] += outlets["z"]
    return ends.where(world.number_under_each(Layout(beyond)) > 0)


def reader_rates(
    simulation: Core, area: Area, floor: int, most: int
) -> list[tuple[Building, float]]:
    """The belt readers in an area, each with the shapes a minute that its lane carries."""
    world = simulation.world
    numbers = world.numbers_in(area, range(floor, floor + 1))
    readers = numbers[TRAITS["logic"][world.buildings.rows["kind"][numbers]] == Logic.READER][:most]
    rates = (
        min(round(lane_rate(simulation, n), 1), simulation.belt_speed) for n in readers.tolist()
    )
    return list(zip(world.layout_of(readers), rates, strict=True))


def lane_rate(simulation: Core, number: int) -> float:
    """The shapes a minute on the lane of a building that has one piece."""
    tables = simulation.tables
    simulation.catch_up(clusters_of(simulation.world, tables, number))
    lane = tables.pieces.rows["lane"][simulation.world.buildings.rows["piece"][number]]
    return rate_through(tables.live, int(lane), simulation.tick) * TICKS_A_MINUTE
