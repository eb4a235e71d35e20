"""What a view shows of trunks moves evenly, although they stride."""

import numpy as np
import pytest

from game.sim.query.gather import Gatherer
from game.sim.snapshot import DOCKED, OPEN, Detail, Passage, View
from game.world.area import Area
from game.world.blocks import in_block
from game.world.commands import Build
from game.world.layout import Layout
from tests.sim.trunks.test_trunks import each_speed, giving, on_rig, straight, trashing

AREA = Area(0, -20, 200, 40)
VIEW = View(AREA, AREA, range(1), Detail.NEAR)


def places(snapshot, lane=5):
    """The x of each shape on a lane of an eastward trunk, foremost first."""
    carried = snapshot.carried[snapshot.carried["lane"] == lane]
    blocks = snapshot.still.blocks.rows["x"][carried["piece"]] // 20
    return np.sort(20 * blocks + 10 * (carried["arm"] + carried["along"].astype(float)))[::-1]


def steps(factory, ticks, end):
    """How far each shape moves in each half tick, but for those that pass the trunk's end."""
    gatherer, moves, before = Gatherer(factory), [], places(Gatherer(factory).gather(VIEW))
    for _ in range(ticks):
        factory.advance(1)
        for lag in (0.5, 0):
            now = places(gatherer.read(VIEW, factory.tick - lag))
            assert (-np.diff(now) > 1.249).all()
            inside = before[before < end - 0.5]
            moves += [min(now - x, key=abs) for x in inside]
            before = now
    return np.array(moves)


@each_speed
@pytest.mark.parametrize("is_full", [False, True])
def test_flowing_cargo_keeps_one_speed(speed, is_full):
    ports = [] if is_full else [*giving(0, 0), *trashing(4, 0)]
    factory = on_rig(*straight((1, 2, 3)), *ports, speed=speed)
    factory.advance(1200)
    moves = steps(factory, 120, 80)
    assert len(moves) > 2000
    assert moves == pytest.approx(5 * speed / 3600 / 2, abs=1e-4)


@each_speed
def test_cargo_queues_and_sets_off_again_without_a_jump(speed):
    factory = on_rig(*giving(0, 0), *straight((1, 2)), *trashing(3, 0)[:12], speed=speed)
    factory.advance(500)
    queueing = steps(factory, 200, 60)
    factory.advance(3000)
    assert places(Gatherer(factory).gather(VIEW)) == pytest.approx(59.375 - 1.25 * np.arange(32))
    factory.execute(Build(Layout.of(trashing(3, 0)[12:])))
    draining = steps(factory, 300, 60)
    for moves in (queueing, draining):
        assert moves.min() == pytest.approx(0, abs=1e-4)
        assert 0.01 < moves.max() < 5 * speed / 3600 / 2 + 1e-4


def test_traffic_follows_the_cargo_and_marks_where_a_jam_begins():
    factory = on_rig(*giving(0, 0, code="RrRrRrRr"), *straight((1, 2, 3)), *trashing(4, 0)[:12])
    gatherer = Gatherer(factory)

    def passages(ticks):
        factory.advance(ticks)
        snapshot = gatherer.gather(VIEW._replace(detail=Detail.FAR))
        order = np.argsort(snapshot.still.blocks.rows["x"])
        return "".join(Passage(each).name[0] for each in snapshot.traffic.passages[order, :2].flat)

    assert [passages(ticks) for ticks in (0, 240, 300, 3000)] == [
        *("EEEEEE", "MMEEEE", "MMMMMM", "JJJJJD")
    ]


def test_ends_tell_what_faces_each_arm():
    factory = on_rig(*giving(0, 0), in_block("trunk-splitter", 1, 0), in_block("trunk", 2, 0))
    still = Gatherer(factory).gather(VIEW).still
    ends = dict(zip((piece.kind for piece in still.blocks), still.ends.tolist(), strict=True))
    assert ends == {"trunk-splitter": DOCKED | OPEN << 2, "trunk": OPEN << 1}
