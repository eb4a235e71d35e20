"""However many different shapes have been delivered, the game can be saved."""

import json
from dataclasses import replace
from itertools import islice, product
from zipfile import ZipFile

import pytest

from game.campaign.games import new_game, referee_of, resume
from game.campaign.statistics import HOUR, MOST_SHAPES
from game.shapes.codes import parse_shape
from game.sim.simulation import Simulation
from game.storage.saves import save_format
from game.storage.saves.read_write import Save, read_save, write_save
from game.world import world
from game.world.commands import Build, Verdict
from game.world.layout import Building, Layout

PARTS = [form + colour for form in "CRSW" for colour in "urgybmcw"]


def codes(count):
    return ["".join(parts) for parts in islice(product(PARTS, repeat=4), count)]


def test_the_rarest_shapes_leave_the_manifest_and_keep_their_counts(tmp_path, monkeypatch):
    monkeypatch.setattr(save_format, "COMMONEST", 10)
    counts = {code: number + 1 for number, code in enumerate(codes(100))}
    state = replace(
        Simulation.new(0, 1).state(), delivered=counts, trashed={**counts, "P-P-P-P-": 7}
    )
    write_save(tmp_path / "a", Save(state))
    listed = json.loads(ZipFile(tmp_path / "a").read("manifest.json"))["delivered"]
    assert sorted(listed.values()) == list(range(91, 101))
    read = read_save(tmp_path / "a").state
    assert (read.delivered, read.trashed) == (state.delivered, state.trashed)


def test_statistics_stay_small_and_count_every_shape(tmp_path):
    simulation = new_game(0, sandbox=True, threads=1)
    statistics, shapes = referee_of(simulation).statistics, list(map(parse_shape, codes(3000)))
    for second in range(120):
        statistics.book(60 * second, dict.fromkeys(shapes, 1))
        statistics.settle(60 * second + 60)
    simulation.advance(60 * 121)
    write_save(tmp_path / "a", Save(simulation.state()))
    series = referee_of(resume(read_save(tmp_path / "a").state, 1)).statistics.series(HOUR)
    assert len(series) == MOST_SHAPES + 1
    assert sum(map(sum, series.values())) == 120 * 3000


@pytest.mark.parametrize(("limit", "most"), [("MAX_BUILDINGS", 3), ("MAX_TEXT_BYTES", 30)])
def test_nothing_is_built_that_a_save_could_not_hold(limit, most, monkeypatch):
    monkeypatch.setattr(world, limit, most)
    simulation = Simulation.new(0, 1)
    labels = (Building("label", 20, y, setting=f"Ten long {y}") for y in range(3))
    verdicts = [simulation.execute(Build(Layout.of([label]))).verdicts[0] for label in labels]
    assert verdicts == [Verdict.FITS, Verdict.FITS, Verdict.FULL]
