import pygame

from game.shapes.codes import parse_shape
from game.world.commands import Remove
from game.world.diagrams import diagram
from tests.ui.statistics.test_graphs import run, table

CIRCLE, HALF = parse_shape("CuCuCuCu"), parse_shape("CuCu----")


def test_made_and_used_lists_what_is_never_delivered_and_puts_deficits_first(player):
    works = diagram("I> " + "> " * 100 + "H> T>").moved(9, 9)
    player.start(*works).press("SPACE")
    run(player, 400)
    player.press("P", "TAB")
    rows = {row.product: row for row in table(player).rows}
    assert (rows[HALF].made, rows[HALF].trashed, rows[HALF].delivered) == (40, 40, 0)
    assert table(player).deficits == 0
    player.ask(lambda simulation: simulation.execute(Remove(diagram("I>").moved(9, 9))))
    run(player, 70)
    assert (table(player).rows[0].product, table(player).rows[0].deficit) == (CIRCLE, 40)


def test_a_click_on_a_stall_flies_to_its_first_cause(player):
    player.start(*diagram("I> R> > >").moved(300, 200)).press("SPACE")
    run(player, 60)
    player.press("J", mod=pygame.KMOD_LSHIFT)
    player.until(lambda: "Belt at 303, 200 · Ground" in player.spots())
    player.choose("Belt at 303, 200 · Ground")
    player.until(lambda: not player.camera.moving)
    assert (player.app.dialog, player.camera.tile_at((640, 360))) == (None, (303, 200))
    assert "leads nowhere" in player.screen.signs.spotlight.inspection.reason
