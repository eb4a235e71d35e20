"""The world depends only on its seed and commands: tried on random factories and edits."""

import os
import random
from collections import Counter
from dataclasses import replace
from functools import cache

import pytest

from game.catalog.kind import Behaviour
from game.cli.factories.scenes import loop
from game.sim.persist import copying
from game.sim.query.gather import Gatherer
from game.sim.simulation import Simulation, landing_after
from game.sim.snapshot import Detail, Journey, View
from game.sim.tick import scheduler
from game.sim.tick.holds import ONE_SHAPE
from game.sim.tick.live import DELAY, SEATS, SHUT
from game.storage.saves.read_write import Save, read_save, write_save
from game.world.area import Area
from game.world.commands import Build, Clear, Empty, Flush, Remove, SetBeltSpeed, SetGoal
from game.world.diagrams import diagram
from game.world.layout import Building, Layout
from game.world.rig import Rig, rig_for
from tests.seeds import seeded
from tests.sim.audit import check_order, lanes_by_place
from tests.sim.copier import Copier
from tests.sim.model import Model, summary
from tests.sim.stories import RADIO, RAILWAY, SIZE
from tests.sim.stories import story as belt_story
from tests.sim.trunk_stories import trunk_story

SEEDS = range(int(os.environ.get("SHAPEMILL_SEEDS", 25)))
each_belt_seed = seeded(SEEDS)
each_seed = seeded([*SEEDS, *range(-1, -len(SEEDS) // 3, -1)])


def story(seed, **options):
    """Those with a negative seed are about trunks."""
    return trunk_story(-seed) if seed < 0 else belt_story(seed, **options)


def start(tale, threads=1):
    return Simulation.on_rig(Layout.of(tale.buildings), tale.rig, tale.belt_speed, threads)


def hashes(tale, simulation, advance=Simulation.advance, execute=Simulation.execute, every=4):
    """`advance` may return another simulation to go on with. Hashing synchronises the clusters,
    so it is left out of most chapters."""
    seen = []
    for number, (ticks, commands) in enumerate(tale.chapters):
        simulation = advance(simulation, ticks) or simulation
        for command in commands:
            execute(simulation, command)
        if number % every == 0:
            seen.append(simulation.hash())
    simulation.advance(300)
    return [*seen, simulation.hash()]


@cache
def plainly(tale):
    return hashes(tale, start(tale))


@each_seed
def test_the_engine_agrees_with_the_plain_model(seed):
    tale = story(seed, trains=False)
    simulation, model = start(tale), Model(tale.buildings, tale.rig, tale.belt_speed)
    for ticks, commands in tale.chapters:
        simulation.advance(ticks)
        model.advance(ticks)
        for command in commands:
            if isinstance(command, Empty):
                world = simulation.world
                emptied = set(world.layout_of(world.numbers_under(command.layout)))
            outcome = simulation.execute(command)
            model.edit(outcome.removed, outcome.placed)
            if isinstance(command, SetBeltSpeed):
                model.set_belt_speed(command.shapes_a_minute)
            if isinstance(command, SetGoal):
                model.set_goal(command.code)
            if isinstance(command, Empty):
                model.empty(emptied)
            if isinstance(command, Flush):
                model.paint.flush(simulation.world.building_at(command.x, command.y, command.floor))
        assert summary(simulation) == model.summary()


def test_the_stories_hold_loops_jams_deliveries_paint_wires_and_trains():
    seen = Counter()
    for seed in range(25):
        tale = story(seed)
        simulation = start(tale)
        for ticks, commands in tale.chapters:
            simulation.advance(ticks)
            simulation.synchronise()
            lanes = simulation.tables.lanes.rows
            loops = lanes["capacity"] > lanes["length"]
            seen["loop"] += (loops & (lanes["producer"] != lanes["consumer"])).any()
            seen["ring"] += (loops & (lanes["producer"] == lanes["consumer"])).any()
            seen["spare slot"] += (loops & (lanes["count"] > lanes["length"])).any()
            seen["former loop"] += (~loops & (lanes["count"] > lanes["length"])).any()
            seen["jam"] += "output blocked" in simulation.stalled()
            seen["delivery"] += bool(simulation.ledger.delivered)
            seen["poured"] += bool(simulation.ledger.poured)
            seen["clash"] += "another colour in the pipe" in simulation.stalled()
            joints = simulation.tables.joints.rows
            seen["mixed"] += ((joints["index"] == 2) & (joints["moved"] > 0)).any()
            seen["painted"] += ((joints["node"] > 0) & (joints["moved"] > 0)).any()
            nodes, state = simulation.tables.nodes.rows, simulation.state()
            filters = nodes[nodes["behaviour"] == Behaviour.FILTER]
            seen["filtered"] += (filters["free_at"] > simulation.tick).any()
            seen["shut"] += (joints["gives"] == SHUT).any()
            seen["feedback"] += _has_feedback(simulation.tables)
            seen["on the air"] += bool(len(state.broadcasts))
            seen["conflict"] += (simulation.tables.terminals.rows["net_high"] == 1).any()
            seen.update(Journey(status) for status in state.journeys["status"])
            seen["shapes by rail"] += (state.stock["low"] != 0).any()
            seen["paint by rail"] += (state.stock["low"] == 0).any()
            for command in commands:
                seen["dropped"] += bool(simulation.execute(command).dropped)
    assert len(+seen) == 23 and min(seen.values()) >= 3, seen


def test_the_stories_of_trunks_hold_junctions_jams_rings_and_ports():
    seen = Counter()
    for seed in range(1, 9):
        tale = trunk_story(seed)
        simulation = start(tale)
        for ticks, commands in tale.chapters:
            simulation.advance(ticks)
            state, tables = simulation.state(), simulation.tables
            docked = state.docked[state.docked["is_full"] > 0]
            kinds = [b.kind for b in state.layout]
            seen.update({kinds[row] for row in docked["building"]})
            seen["turn"] += bool(len(state.turns))
            seen["mouth"] += (state.freight["spot"] >= 8).any()
            seen["ring"] += (tables.arms.rows["next"][tables.runs.rows["last"]] > 0).any()
            seen["trashed"] += bool(state.trashed)
            for command in commands:
                simulation.execute(command)
    assert len(+seen) == 8 and min(seen.values()) >= 10, seen


def _has_feedback(tables):
    """A loop's nets come twice among the steps."""
    rows = tables.circuits.rows
    runs = (
        tables.steps.rows["terminal"][c["first"] :][: c["length"]] for c in rows[rows["node"] > 0]
    )
    return any(len(set(run)) < len(run) for run in runs)


@each_seed
def test_the_length_of_windows_changes_nothing(seed):
    rng, tale = random.Random(seed), story(seed)

    def unevenly(simulation, ticks):
        end = simulation.tick + ticks
        while simulation.tick < end:
            simulation.advance(min(rng.randint(1, 25), end - simulation.tick))
            simulation.synchronise()

    def by_tick(simulation, ticks):
        simulation.advance(ticks, every_tick=True)

    assert (
        hashes(tale, start(tale), unevenly) == plainly(tale) == hashes(tale, start(tale), by_tick)
    )


@each_seed
def test_camera_frame_rate_and_threads_change_nothing(seed, monkeypatch):
    monkeypatch.setattr(scheduler, "WORTH_SHARING", 0)
    rng, tale = random.Random(seed), story(seed)
    simulation = start(tale, threads=2 + seed % 3)
    gatherer = Gatherer(simulation)

    def watching(simulation, ticks):
        end = simulation.tick + ticks
        while simulation.tick < end:
            x, y = rng.randrange(-10, SIZE + 10), rng.randrange(-10, SIZE + 10)
            area = Area(x, y, x + 2, y + 2)
            view = View(area, area, range(rng.randint(1, 3)), rng.choice(list(Detail)))
            simulation.step(
                min(end, simulation.tick + rng.choice((0, 1, 2, 5, 17))),
                lambda view=view: gatherer.clusters_in(view),
                lambda view=view: gatherer.read(view, simulation.tick - 0.5),
            )
            clusters = simulation.tables.clusters.rows[: simulation.tables.clusters.used]
            assert clusters["time"][clusters["period"] == 0].min() > simulation.tick - 60

    assert hashes(tale, simulation, watching) == plainly(tale)
    simulation.close()


@each_seed
def test_the_order_of_building_changes_nothing(seed):
    rng, tale = random.Random(seed), story(seed)
    simulation = Simulation.on_rig(Layout.of(()), tale.rig, tale.belt_speed, 1)
    for building in rng.sample(tale.buildings, len(tale.buildings)):
        simulation.execute(Build(Layout.of([building])))
    check_order(simulation)
    assert hashes(tale, simulation) == plainly(tale)


@each_seed
def test_saving_and_reloading_changes_nothing(seed, tmp_path):
    rng, tale = random.Random(seed), story(seed)

    def reloading(simulation, ticks):
        before = rng.randint(0, ticks)
        simulation.advance(before)
        write_save(tmp_path / "game.shapemill", Save(simulation.state()))
        simulation = Simulation.restore(read_save(tmp_path / "game.shapemill").state, 1)
        simulation.advance(ticks - before)
        return simulation

    assert hashes(tale, start(tale), reloading) == plainly(tale)


@each_seed
def test_a_copy_made_bit_by_bit_is_of_one_tick_and_changes_nothing(seed, monkeypatch):
    monkeypatch.setattr(copying, "NODES_AT_ONCE", SEATS)
    monkeypatch.setattr(copying, "BYTES_AT_ONCE", 2000)
    monkeypatch.setattr(copying, "BUILDINGS_AT_ONCE", 200)
    tale, copier = story(seed), Copier(seed)
    assert hashes(tale, start(tale), copier.advance) == plainly(tale)
    copier.check()


@each_seed
def test_the_repaired_graph_is_the_one_built_from_scratch(seed):
    tale = story(seed)

    def checking(simulation, command):
        simulation.execute(command)
        check_order(simulation)
        rebuilt = Simulation.restore(simulation.state(), 1)
        assert lanes_by_place(simulation) == lanes_by_place(rebuilt)

    simulation = start(tale)
    assert hashes(tale, simulation, execute=checking) == plainly(tale)
    simulation.census()
    check_order(simulation)


@each_belt_seed
def test_shapes_are_conserved(seed):
    """Sources are taken away, so that what is held can only reach a sink or a removed tile."""
    tale = story(seed, conserving=True)
    filled = start(replace(tale, rig=replace(tale.rig, feeds_open_inlets=True)))
    filled.advance(3000)
    state = filled.state()
    layout = Layout.of(map(_dried_up, state.layout))
    rig = replace(state.rig, feeds=("--------",) * 4)
    simulation = Simulation.restore(replace(state, rig=rig, layout=layout))

    def accounted():
        now = simulation.state()
        return (
            len(now.cargo)
            + _in_stock(now).total()
            + sum(now.delivered.values())
            + sum(now.trashed.values())
        )

    total = accounted()
    assert len(state.cargo)
    for ticks, commands in tale.chapters[1:]:
        simulation.advance(ticks)
        assert accounted() == total
        for command in commands:
            if isinstance(command, Empty):
                continue
            if isinstance(command, Build):
                command = replace(command, layout=Layout.of(map(_dried_up, command.layout)))
            before, stock = summary(simulation)["cargo"], _in_stock(simulation.state())
            outcome = simulation.execute(command)
            removed = set(outcome.removed)
            razed = {b[:4] for b in removed} - {b[:4] for b in outcome.placed}
            total -= sum(stock[place] for place in razed)
            after = summary(simulation)["cargo"]
            kept = [item for item in before if item[0] not in removed]
            airborne = [item for item in kept if item[0].kind == "launcher"]
            assert len(kept) - len(airborne) <= len(after) <= len(before)
            total -= len(before) - len(after)


def _dried_up(building):
    return building._replace(setting="") if building.kind == "item-source" else building


def _in_stock(state):
    buildings, counts = list(state.layout), Counter()
    for low, amount, row in state.stock[["low", "amount", "building"]].tolist():
        counts[buildings[row][:4]] += amount // ONE_SHAPE if low else 0
    return counts


def test_the_hash_sees_every_part_of_the_state():
    layout = diagram("E> S> > > > >\nQ> -> -> X>")
    simulation = Simulation.on_rig(layout, Rig())
    simulation.advance(70)
    state = simulation.state()
    states = [state, replace(state, tick=71), replace(state, speed_changes=((200, 150),))]
    states += [replace(state, **{name: {"CuCuCuCu": 1}}) for name in ("delivered", "trashed")]
    states.append(replace(state, poured={"r": 1}))
    for change in (
        "cargo travelled",
        "cargo high",
        "timers wait",
        "timers turn",
        "paint amount",
        "paint colour",
    ):
        table, column = change.split()
        rows = getattr(state, table).copy()
        rows[column][-1] ^= 1
        states.append(replace(state, **{table: rows}))
    for rotation, text in ((0, ""), (1, ""), (0, "a")):
        label = Layout.of([Building("label", 9, 9, 0, rotation, text)])
        states.append(replace(state, layout=layout.joined(label)))
    assert len({Simulation.restore(each).hash() for each in states}) == len(states)


def test_the_hash_sees_wires_and_trains():
    simulation = Simulation.on_rig(RADIO.joined(RAILWAY), Rig(), threads=1)
    simulation.advance(2000)
    state = simulation.state()
    states = [state, replace(state, goal_changes=((2100, "RuRuRuRu"),))]
    states += [replace(state, goals=("", "RuRuRuRu", "")), replace(state, stock=state.stock[:0])]
    states += [replace(state, signals=state.signals[:0])]
    states += [replace(state, broadcasts=state.broadcasts[:0])]
    journeys, corners = state.journeys.copy(), state.corners.copy()
    journeys["elapsed"][journeys["elapsed"].argmax()] -= 20
    corners["x"] += 100
    states += [replace(state, journeys=journeys), replace(state, corners=corners)]
    assert len({Simulation.restore(each, 1).hash() for each in states}) == len(states)


def test_edits_to_one_large_cluster_behave_as_a_rebuild():
    """Return belts make and break loops of hundreds of nodes, across many blocks."""
    rng, mills = random.Random(1), loop(6000)
    right = mills.area().right
    simulation, gone = Simulation.on_rig(mills, rig_for(mills)), []
    assert len(set(simulation.tables.nodes.rows["loop"]) - {0}) == 1
    for _ in range(12):
        for _ in range(10):
            simulation.advance(rng.randint(0, 60))
            if gone and rng.random() < 0.5:
                simulation.execute(Build(gone.pop(rng.randrange(len(gone)))))
            else:
                x, y, size = rng.randrange(right), rng.randrange(40), rng.choice((1, 1, 3, 25))
                gone.append(simulation.execute(Clear(Area(x, y, x + size, y + size), 0)).removed)
        check_order(simulation)
        rebuilt = Simulation.restore(simulation.state())
        assert lanes_by_place(simulation) == lanes_by_place(rebuilt)
        for each in (simulation, rebuilt):
            each.advance(200)
        assert simulation.hash() == rebuilt.hash()


@pytest.mark.parametrize("every_tick", [False, True])
def test_a_referee_knows_every_cause_by_the_time_its_effect_lands(every_tick):
    class Referee:
        needs_ticks = True

        def __init__(self):
            self.total, self.settled, self.upgrade = 0, 0, None

        def book(self, tick, delivered):
            assert tick >= self.settled
            self.total += delivered.total()
            if self.total >= 5 and not self.upgrade:
                self.upgrade = landing_after(tick)

        def settle(self, tick):
            self.settled = tick

        def land(self, tick):
            assert self.settled > tick - DELAY
            if tick == self.upgrade:
                simulation.change_speed(tick, 180)

    simulation = Simulation.on_rig(diagram("I> > L>"), Rig())
    simulation.ledger.referee = Referee()
    # The first shape takes five half tiles to arrive, and the fifth four headways more.
    simulation.advance(landing_after(9 * 30) - 1, every_tick)
    assert simulation.belt_speed == 120
    simulation.advance(1, every_tick)
    assert simulation.belt_speed == 180


def test_the_hash_of_a_known_factory_never_changes():
    """Recordings hold hashes, so a change here needs a new format and a way to check old ones."""
    layout = diagram("E> > S> > L> . A> F> > H> T>\n. . . . . . Q>")
    simulation = Simulation.on_rig(layout, Rig())
    simulation.advance(2000)
    assert simulation.hash() == "ef2340a7e8ead602ad755744b504b03f"


@pytest.mark.parametrize("seed", range(len(SEEDS) // 8))
def test_single_edits_to_one_large_loop_leave_its_loops_exact(seed, monkeypatch):
    """Most of the loop keeps its seats. A small `HUGE` has it keep up with the present too."""
    monkeypatch.setattr(scheduler, "HUGE", 50)
    rng, mills = random.Random(seed), loop(1500)
    simulation, gone = Simulation.on_rig(mills, rig_for(mills), threads=1), []
    for _ in range(12):
        for _ in range(5):
            simulation.advance(rng.randint(0, 60))
            if gone and rng.random() < 0.6:
                simulation.execute(Build(gone.pop(rng.randrange(len(gone)))))
            else:
                one = mills.where([rng.randrange(len(mills))])
                gone.append(simulation.execute(Remove(one)).removed)
        check_order(simulation)
        rebuilt = Simulation.restore(simulation.state(), 1)
        assert lanes_by_place(simulation) == lanes_by_place(rebuilt)
        for each in (simulation, rebuilt):
            each.advance(100)
        assert simulation.hash() == rebuilt.hash()
