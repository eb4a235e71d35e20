import pygame
import pytest

from game.shapes.codes import parse_shape
from game.ui.framework.tags import Tags
from tests.ui.goals.stages import begin_with


def test_from_afar_the_fields_that_the_first_goal_needs_are_marked(player):
    screen = begin_with(player, [])
    assert screen.needed_fields.marks == []
    player.camera.jump_to(0, 0, 1)
    player.frames()
    player.finish_jobs()
    products, finds = zip(*screen.needed_fields.marks, strict=True)
    assert products == (parse_shape("CuCuCuCu"),) * 3
    fields = screen.game.terrain.fields_at([f.x for f in finds], [f.y for f in finds])
    assert fields[["low", "high"]].tolist() == list(products)
    x, y = map(round, player.camera.to_screen((finds[0].x + 0.5, finds[0].y + 0.5)))
    assert max(player.app.window.picture().get_at((x + 3, y + 3))[:3]) > 150


@pytest.mark.parametrize("zoom", [1, 0.3, 0.1])
def test_no_mark_hides_the_vortex(player, monkeypatch, zoom):
    places = []
    monkeypatch.setattr(Tags, "offer", lambda _, image, place, **__: places.append(place))
    begin_with(player, [])
    player.camera.jump_to(0, 0, zoom)
    player.frames()
    player.finish_jobs()
    vortex = pygame.Vector2(player.camera.to_screen((0, 0)))
    assert places and all(vortex.distance_to(p.center) >= p.width / 2 + 6 for p in places)
