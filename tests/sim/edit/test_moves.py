"""A selection that is moved, turned or mirrored keeps all that it holds."""

from collections import Counter

import pytest

from game.catalog.kinds import KINDS, NUMBER, OWN_PACK
from game.catalog.tables import TRAITS
from game.sim.simulation import Simulation
from game.sim.snapshot import Journey
from game.world.arranging import Motion, mirrored_ports
from game.world.commands import Build, Redo, Remove, Replace, Undo
from game.world.diagrams import diagram
from game.world.layout import Building, Layout
from game.world.rig import Rig
from tests.sim.audit import check_order
from tests.sim.stories import RADIO, RAILWAY, story
from tests.sim.trains.test_trains import DEPOT, homeward, line, running, until

MOTIONS = [Motion(dx=1), Motion(False, 1, 3, -7), Motion(True, 2, 90, 1), Motion(True, 3, 2, 2)]


def move(simulation, motion, layout=None):
    layout = layout or simulation.world.layout()
    return simulation.execute(Build(motion.of(layout), Replace.ANYTHING, layout, motion=motion))


def holdings(simulation):
    state, paint, stock = simulation.state(), Counter(), Counter()
    for amount, colour in state.paint[["amount", "colour"]].tolist():
        paint[colour] += amount
    for low, high, amount in state.stock[["low", "high", "amount"]].tolist():
        stock[low, high] += amount
    cargo = Counter(state.cargo[["low", "high", "travelled"]].tolist())
    return cargo, paint, stock, Counter(state.signals[["low", "high"]].tolist())


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("motion", MOTIONS)
def test_a_whole_factory_keeps_its_shapes_paint_signals_and_trains(seed, motion):
    tale = story(seed)
    simulation = Simulation.on_rig(Layout.of(tale.buildings), Rig(), tale.belt_speed, 1)
    simulation.advance(1507)
    before, unmoved = holdings(simulation), simulation.hash()
    outcome = move(simulation, motion)
    assert (outcome.lost, outcome.dropped, len(outcome.placed)) == (0, {}, len(tale.buildings))
    assert holdings(simulation) == before
    check_order(simulation)
    moved = simulation.hash()
    assert Simulation.restore(simulation.state(), 1).hash() == moved
    simulation.execute(Undo())
    assert holdings(simulation) == before
    # A station stops its trains off its middle, so in a mirror image they must set off anew.
    if not (motion.flips and simulation.railway.trains):
        assert simulation.hash() == unmoved
        simulation.execute(Redo())
        assert simulation.hash() == moved


@pytest.mark.parametrize("motion", [*MOTIONS, Motion(floors=1)])
def test_a_moved_factory_goes_on_as_if_it_had_stayed(motion):
    layout = diagram("I> > S> > R> > L> . A> F> > T>\n. . . . . . . . Q>").joined(RADIO)
    stayed, moved = (Simulation.on_rig(layout, Rig(), threads=1) for _ in range(2))
    for simulation in (stayed, moved):
        simulation.advance(1013)
    move(moved, motion)
    for simulation in (stayed, moved):
        simulation.advance(999)
    assert moved.state().trashed == stayed.state().trashed != {}
    assert holdings(moved) == holdings(stayed)


@pytest.mark.parametrize("motion", [*MOTIONS, Motion(floors=2)])
def test_a_moved_railway_goes_on_with_its_trains_under_way(motion):
    simulation = running(RAILWAY)
    simulation.advance(3000)
    before = simulation.state()
    move(simulation, motion)
    after = simulation.state()
    assert Journey.TRAVELLING in before.journeys["status"]
    for column in ("stop",) if motion.flips else ("status", "elapsed", "stop", "length"):
        assert sorted(after.journeys[column]) == sorted(before.journeys[column])
    simulation.advance(7200)
    assert sum(simulation.state().trashed.values()) > sum(before.trashed.values())


def test_a_depot_that_moves_alone_leaves_its_train_on_its_way():
    simulation = running(line(500))
    before = homeward(simulation, 300)
    depot = Layout.of([simulation.world.building_at(*DEPOT)])
    assert move(simulation, Motion(dy=5), depot).lost == 0
    after = simulation.train_of(0, 7, 0)
    assert (after.loads, after.route, after.tiles_left) == (
        before.loads,
        before.route,
        before.tiles_left,
    )
    until(simulation, lambda report: report.status == Journey.AT_STATION, (0, 7, 0))


def test_part_of_a_belt_takes_its_own_shapes_along():
    simulation = running(diagram("I> > > > > > > >"))
    simulation.advance(900)
    shapes = len(simulation.state().cargo)
    part = Layout.of(Building("belt", x, 0) for x in (3, 4, 5))
    assert move(simulation, Motion(dy=4), part).lost == 0
    state = simulation.state()
    assert len(state.cargo) == shapes
    assert (state.layout.rows["y"][state.cargo["building"]] == 4).sum() == 6


def test_what_a_move_has_no_place_for_is_counted():
    simulation = running(diagram("I> L> . . . . A> >"))
    simulation.advance(900)
    shapes = len(simulation.state().cargo)
    lost = move(simulation, Motion(dy=4), Layout.of([Building("catcher", 6, 0)])).lost
    assert lost == shapes - len(simulation.state().cargo) > 0


def test_removing_a_railway_names_all_that_went_with_it():
    simulation = running(RAILWAY)
    simulation.advance(3000)
    _, paint, stock, _ = holdings(simulation)
    outcome = simulation.execute(Remove(RAILWAY))
    litres = (paint.total() + sum(n for (low, _), n in stock.items() if not low)) / 3600
    assert sum(outcome.dropped.values()) == pytest.approx(litres, abs=1)
    assert outcome.lost == sum(n for (low, _), n in stock.items() if low) // 36_000 > 0


def test_every_connector_of_a_machine_has_its_own_in_the_mirror_image():
    for number, kind in enumerate(OWN_PACK.kinds):
        if not TRAITS["is_lane"][number] and not TRAITS["fixed"][number]:
            ports = mirrored_ports(number)
            assert sorted(ports) == list(range(len(ports))), kind.name


def test_a_mirrored_gate_does_not_cross_its_outputs_for_a_moment():
    swapper, sides = KINDS[NUMBER["virtual-swapper"]], [(1, 0), (0, 1), (-1, 0), (0, -1)]
    buildings = [Building(swapper.name, 0, 0)]
    for inlet, code in zip(swapper.connectors, ["CuCuCuCu", "RuRuRuRu"], strict=False):
        (x, y, _), (dx, dy) = inlet.tile, sides[inlet.side]
        buildings.append(Building("constant", x + dx, y + dy, 0, (inlet.side + 2) % 4, code))
    simulation = running(Layout.of(buildings))
    simulation.advance(120)
    move(simulation, Motion(True, 0, 20))
    signals = simulation.state().signals.tolist()
    simulation.advance(120)
    assert len(signals) == 2 and simulation.state().signals.tolist() == signals
