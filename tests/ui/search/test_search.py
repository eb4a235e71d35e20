import math

import pytest


def arrival(player):
    player.until(lambda: not player.camera.moving)
    return player.camera.tile_at((640, 360))


def test_the_search_starts_from_the_camera_and_goes_on_to_the_next_nearest(player):
    player.start().camera.jump_to(5000, 5000)
    player.chord("F")
    player.choose("Blue")
    player.finish_jobs()
    player.choose("Field 1")
    first = arrival(player)
    player.chord("G")
    second = arrival(player)
    assert [player.screen.game.terrain.fields_at(*at)["paint"] for at in (first, second)] == [4, 4]
    assert math.dist(first, (5000, 5000)) < math.dist(second, (5000, 5000)) < 2000


def test_a_typed_code_is_found_and_a_second_enter_flies_there(player):
    player.start().chord("F")
    player.type("CuCuRuRu")
    player.finish_jobs()
    product = player.app.dialog.results.product
    player.press("RETURN")
    assert player.screen.game.terrain.fields_at(*arrival(player))["low"] == product[0]


def test_a_shape_that_is_nowhere_gets_an_answer(player):
    player.start().chord("F")
    player.type("P-P-P-P-")
    player.finish_jobs()
    player.press("RETURN")
    assert player.app.dialog.results[2:] == ([], [])


@pytest.mark.parametrize("text", ["circle", "--------", "Cu", "٣"])
def test_what_is_no_code_is_explained(player, text):
    player.start().chord("F")
    player.type(text)
    assert player.app.dialog.problem.startswith("This is no colour and no shape")
