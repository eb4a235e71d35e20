"""What is heard of real factories."""

import numpy as np
import pytest

from game.catalog.kind import MINE, SOUTH
from game.cli.factories.scenes import painters
from game.render.view.camera import Camera
from game.sim.query.gather import Gatherer
from game.sim.simulation import Simulation
from game.sim.snapshot import Detail, View
from game.ui.sound import speaker
from game.ui.sound.cues import Cue
from game.ui.sound.listening import Listener
from game.ui.sound.textures import Source
from game.world.area import Area
from game.world.commands import Build
from game.world.layout import Building, Layout
from tests.sim.trunks.test_trunks import giving, on_rig, straight, trashing
from tests.ui.trains.test_trains import SHUTTLE, Y, line


def heard(player, seconds=0.1):
    player.ask(lambda simulation: simulation.advance(round(60 * seconds)))
    player.frames(2, 0.3)
    return speaker.scene.levels


def turning_line(player, *end):
    belts = [Building("belt", x, Y) for x in (101, 102, 104, 105)]
    source = Building("item-source", 100, Y, setting="RrRrRrRr")
    more = (
        Building("rotator-cw", 103, Y),
        Building("corner-mirrored", 106, Y),
        Building("belt", 106, Y + 1, 0, SOUTH),
    )
    player.start(source, *belts, *more, *end).camera.jump_to(103, Y, 64)
    return heard(player, 60)


def test_a_working_line_is_heard_where_it_is_by_zoom_and_not_while_paused(player):
    near = turning_line(player, Building("trash", 106, Y + 2))
    assert near[Source.TURNING].min() > 0.1
    assert max(heard(player)[Source.BELTS].min() for _ in range(3)) > 0.1
    assert not near[[Source.CUTTING, Source.PIPES, Source.TRUNKS, Source.TRAINS]].any()
    player.camera.jump_to(111, Y, 64)
    left, right = heard(player)[Source.TURNING]
    assert left > 2 * right
    player.camera.jump_to(103, Y, 16)
    assert 0 < heard(player)[Source.TURNING, 0] < 0.7 * near[Source.TURNING, 0]
    player.press("SPACE")
    assert not heard(player).any()
    player.press("SPACE", "ESCAPE")
    assert not heard(player).any()
    player.press("ESCAPE")
    player.camera.jump_to(200, Y, 64)
    assert not heard(player).any()


def test_a_jammed_line_is_silent(player):
    assert not turning_line(player).any()
    assert len(player.screen.game.snapshot.items) > 10


def test_a_larger_and_busier_factory_moves_the_music(player):
    heard(player.start())
    empty = speaker.scene.mood.growth
    heard(player.start(*(Building("belt", x, 2) for x in range(-11, -3))))
    idle = speaker.scene.mood.growth
    player.start(
        Building("item-source", -11, 2, setting="RrRrRrRr"),
        *(Building("belt", x, 2) for x in range(-10, -2)),
    )
    heard(player, 60)
    assert empty < idle < speaker.scene.mood.growth - 0.03


def test_painters_are_heard_from_near_and_as_a_murmur_from_afar():
    layout = painters(3000)
    factory, area = on_rig(*layout), layout.area()
    factory.advance(1800)
    camera = Camera((1280, 720))
    camera.fit(area)
    near, far = (
        Gatherer(factory).gather(View(area, area, range(3), d)) for d in (Detail.NEAR, Detail.FAR)
    )
    assert Listener(camera).hear(near, False).levels[[Source.PAINTING, Source.PIPES]].all()
    assert Listener(camera).hear(far, True).levels[Source.DISTANCE].all()
    assert not Listener(camera).hear(far, False).levels.any()


@pytest.mark.parametrize("detail", Detail)
@pytest.mark.parametrize("flows", [False, True])
def test_a_trunk_is_heard_at_every_detail_while_it_flows(flows, detail):
    factory, end = Simulation.new(7, threads=1), trashing(4, 5) if flows else ()
    factory.execute(Build(Layout.of([*straight((1, 2, 3), 5), *giving(0, 5), *end])))
    factory.advance(12_000)
    area, camera = Area(0, 80, 200, 140), Camera((1280, 720), 50, 110, 16)
    snapshot = Gatherer(factory).gather(View(area, area, range(1), detail))
    assert snapshot.traffic.passages.any()
    above = Listener(camera).hear(snapshot, False).levels
    assert above[Source.TRUNKS].all() == flows
    assert not above[Source.MINE].any()
    snapshot.still.blocks.rows["floor"] = MINE
    faint = Listener(camera).hear(snapshot, False).levels[Source.MINE]
    camera.floor = MINE
    assert (Listener(camera).hear(snapshot, False).levels[Source.MINE] > 2 * faint).all() == flows


def test_a_train_is_heard_rolling_and_arriving_on_its_side(player, monkeypatch):
    arrivals = []
    monkeypatch.setattr(speaker, "play", lambda cue, sides: arrivals.append((cue, *sides)))
    player.start(*line(SHUTTLE)).camera.jump_to(118, Y, 32)
    rolling = np.array([heard(player, 0.25)[Source.TRAINS] for _ in range(24)])
    assert rolling[:, 0].max() > max(rolling[:, 1].max(), 0.1)
    assert not rolling[-1].any()
    assert arrivals
    assert all(cue == Cue.ARRIVE and left > right for cue, left, right in arrivals)
