from game.cli.factories.scenes import lines, loop, mesh, painters, strips
from game.sim.edit.chores import CHORES, CYCLE
from game.sim.query.gather import Gatherer
from game.sim.snapshot import Detail, View
from game.world.area import Area
from game.world.commands import Build, Remove
from game.world.diagrams import diagram
from tests.sim.factories import a_minute_of, factory


def clocks(simulation):
    rows = simulation.tables.clusters.rows
    return rows["time"][rows["size"] > 0]


def test_a_trash_joins_no_clusters_and_ends_a_selection():
    simulation = factory("I> > T> < I<")
    assert simulation.census() == (4, 2)
    assert [len(simulation.connected(x, 0, 0)) for x in (0, 2, 9)] == [3, 5, 0]


def test_clusters_merge_at_once_and_split_in_a_chore():
    simulation, link = factory("I> R> . R> L>"), diagram(">").moved(2, 0)
    simulation.execute(Build(link))
    assert len(clocks(simulation)) == 1
    simulation.execute(Remove(link))
    assert len(clocks(simulation)) == 1
    simulation.advance(CYCLE)
    assert len(clocks(simulation)) == 2
    assert set(CHORES) <= set(range(CYCLE))


def test_clusters_in_view_follow_every_tick_and_the_rest_take_even_turns():
    simulation = factory(lines(20_000))
    simulation.may_rest = False
    simulation.advance(40)
    gatherer, area = Gatherer(simulation), Area(0, 0, 1, 1)
    view = View(area, area, range(1), Detail.NEAR)
    for tick in range(41, 101):
        before = clocks(simulation)
        simulation.step(tick, lambda: gatherer.clusters_in(view))
        after = clocks(simulation)
        assert 1 <= (after == tick).sum() <= 10  # the line in view, and those within a throw
        assert 40 <= (after != before).sum() <= 60


def test_the_scenes_flow_and_are_as_connected_as_they_say():
    scenes = (lines(2000), 100), (mesh(3000), 1), (loop(3000), 1), (strips(10_000), 2)
    for layout, clusters in (*scenes, (painters(1), 1)):
        simulation = factory(layout)
        assert simulation.census()[1] == clusters
        assert a_minute_of(simulation)["trashed"]
        assert simulation.stalled().keys() <= {"output blocked"}
    assert a_minute_of(simulation)["trashed"] == {"CrCrCrCr": 120}
