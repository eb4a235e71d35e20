"""Saves that earlier versions wrote. Never write these files again: add one for each new format."""

import json
import shutil
from contextlib import closing
from pathlib import Path

import pytest

from game.campaign.games import referee_of, resume
from game.catalog.kinds import NUMBER
from game.shapes.codes import shape_code
from game.sim.recording import replay
from game.sim.simulation import Simulation
from game.sim.state import TABLES
from game.storage.saves.read_write import Marker, Save, Viewpoint, read_save, write_save
from game.storage.saves.recordings import read_recording
from game.storage.saves.resuming import resume_save
from game.storage.saves.save_file import digest_of
from game.storage.saves.save_format import FIRST_FORMAT
from game.storage.saves.versions import folder_beside
from game.world.layout import Building

FORMAT_1 = Path(__file__).with_name("format-1.shapemill")


def by_place(state):
    buildings = list(state.layout)
    timers = {(buildings[row], wait, turn) for row, wait, turn in state.timers.tolist()}
    cargo = {
        (buildings[row], shape_code((low, high)), piece, travelled)
        for low, high, row, piece, travelled in state.cargo.tolist()
    }
    paint = {(buildings[row], *rest, amount) for amount, row, *rest in state.paint.tolist()}
    tables = {"layout": set(buildings), "timers": timers, "cargo": cargo, "paint": paint}
    rest = {name: getattr(state, name).tolist() for name in TABLES}
    return {**vars(state), **rest, **tables}


def test_format_1_opens_whole():
    save = read_save(FORMAT_1)
    assert save.thumbnail.startswith(b"\x89PNG")
    assert save.camera == Viewpoint(-8.5, 0.25, 48, 1)
    assert save.markers == (Marker("Carrés", -18, 0),)
    held = by_place(save.state)
    assert (held["seed"], held["rig"], held["tick"]) == (1, None, 3131)
    assert (held["belt_speed"], held["speed_changes"]) == (120, ((3200, 150),))
    assert (held["delivered"], held["trashed"]) == ({"--RuRu--": 19}, {"----RuRu": 24})
    assert [len(held[table]) for table in ("layout", "timers", "cargo")] == [31, 5, 30]
    assert held["paint"] == {
        (Building("tank", 30, 30), 0, 0, 4, 7200),
        (Building("pump", 31, 30), 1, 1, 4, 3600),
    }
    assert Building("label", -12, -4, 2, 0, "Format 1 ✓") in held["layout"]
    assert (Building("merger-mirrored", -16, 0), 19, 1) in held["timers"]
    assert (Building("lift-up-1-forward", -16, 2), "P-P-crcr:SkWyCm--", 0, 60) in held["cargo"]
    with closing(Simulation.restore(save.state, 1)) as simulation:
        assert by_place(simulation.state()) == held


def test_format_1_carries_on_and_saves_again(tmp_path):
    with closing(Simulation.restore(read_save(FORMAT_1).state, 1)) as simulation:
        simulation.advance(3600)
        state = simulation.state()
    assert state.belt_speed == 150
    assert (state.delivered, state.trashed) == ({"--RuRu--": 56}, {"----RuRu": 61})
    write_save(tmp_path / "again.shapemill", Save(state))
    assert by_place(read_save(tmp_path / "again.shapemill").state) == by_place(state)


def test_a_recording_of_format_1_with_wires_and_trains_replays_to_its_hashes():
    tape = read_recording(FORMAT_1.with_suffix(".recording"))
    start, events = tape.start, tape.events
    assert all(len(getattr(start, name)) for name in TABLES.keys() - FIRST_FORMAT.keys())
    assert sum(isinstance(event.what, str) for event in events) > 2
    with closing(Simulation.restore(start, 1)) as simulation:
        assert replay(simulation, tape, lambda _: None) is None


@pytest.mark.parametrize(
    ("name", "orders", "points", "opened"),
    [
        ("campaign", 28, 28, {"modules", "freight", "orders", "crown", "sceptre"}),
        ("endless", 31, 33, {"modules", "freight", "sceptre", "endless 3"}),
    ],
)
def test_a_campaign_of_format_1_keeps_its_unlocks_and_gets_its_orders(name, orders, points, opened):
    """The first release wrote these, and listed what each had. One is a third of the way through
    the count that “Made to order” then asked, and the other has filled two commissions."""
    had = json.loads(FORMAT_1.with_name("format-1-unlocks.json").read_bytes())[name]
    state = read_save(FORMAT_1.with_stem(f"format-1-{name}")).state
    with closing(resume(state, 1)) as simulation:
        simulation.advance(600)
        standing = referee_of(simulation).standing()
        again = simulation.state()
    assert set(had["unlocked"]) <= NUMBER.keys() - standing.locked
    assert {goal.name for goal in standing.finished} == set(had["finished"])
    assert (len(standing.orders), standing.points) == (orders, points)
    assert {attempt.goal.name for attempt in standing.open} == opened
    assert standing.belt_speed == had["belt_speed"] == 180
    with closing(resume(again, 1)) as simulation:
        assert referee_of(simulation).standing().points == points


def test_format_2_opens_whole_and_goes_on_with_its_journal(tmp_path):
    def sizes(state):
        tables = state.layout, state.cargo, state.freight, state.turns, state.docked
        return list(map(len, tables))

    save = Path(shutil.copy(FORMAT_1.with_name("format-2.shapemill"), tmp_path))
    state = read_save(save).state
    assert sizes(state) == [108, 76, 3132, 26, 78] and "Format 2 ✓" in state.layout.settings
    assert sizes(resume(state, 1).state()) == sizes(state)
    folder_beside(save).mkdir(parents=True)
    journal = folder_beside(save) / f"{digest_of(save)[:24]}-0.journal"
    shutil.copy(FORMAT_1.with_suffix(".journal"), journal)
    resumed = resume_save(save)
    later = resumed.simulation.state()
    assert (later.tick, sizes(later)) == (1535, [119, 92, 3208, 26, 90])
    assert Building("label", -60, -50, setting="After") in set(later.layout)
    assert resumed.save.markers == (Marker("Later", 1, 2),)
