"""The mine in the window: going down, and building there."""

import pygame
import pytest

from game.catalog.kind import BLOCK, MINE
from game.storage.disk.folders import blueprints_folder
from game.storage.library import TOP, Library
from game.ui.factory.opening import resume
from game.ui.menu import play
from game.world.blocks import block_of, in_block
from game.world.layout import Building, Layout
from game.world.mine import GEODE, Mine
from tests.ui.conftest import SEED
from tests.ui.goals.test_campaign import GOALS, begin

X, Y = Mine(SEED).nearest(GEODE).middle
DRILL, SHAFT = "9", "0"
RIGHT = pygame.BUTTON_RIGHT


def tile(dx, dy=0):
    return (X + dx) * BLOCK + 10, (Y + dy) * BLOCK + 10


def below(player, *buildings):
    player.start(*buildings).camera.jump_to(*tile(2), 2)
    player.press("Q")
    player.frames()
    return player.screen.builder


def built(player):
    """By block from the seam's middle, and level."""
    found = player.buildings().values()
    return {(b.x // BLOCK - X, b.y // BLOCK - Y, b.floor): (b.kind, b.rotation) for b in found}


def row(*kinds, y=0):
    return [in_block(kind, X + n, Y + y, MINE) for n, kind in enumerate(kinds)]


def test_the_view_draws_back_on_the_way_down_and_returns_on_the_way_up(player):
    zoom = player.start().camera.zoom
    player.press("Q", "Q")
    player.until(lambda: not player.camera.moving)
    assert (player.camera.floor, player.camera.zoom) == (MINE, pytest.approx(4))
    player.choose("Ground")
    player.until(lambda: not player.camera.moving)
    assert (player.camera.floor, player.camera.zoom) == (0, zoom)


def test_the_mine_is_shut_until_it_is_researched(player):
    begin(player, "paint")
    player.press("Q")
    assert player.camera.floor == 0 and "Mine" not in player.spots()


def test_a_belt_in_hand_keeps_the_key_from_going_down_and_the_button_puts_it_away(player):
    builder = player.start().screen.builder
    player.press("1", "Q")
    assert (player.camera.floor, builder.tool.kind) == (0, "belt")
    player.choose("Mine")
    assert (player.camera.floor, builder.tool) == (MINE, None)
    assert player.screen.toolbar.shelf() == "Trunks"
    player.choose("Factory")
    player.press("1")
    assert builder.tool is None and "in the mine" in player.spots()["belt"].tip.lines[-1]
    builder.hold_paste(Layout.of([Building("belt", 0, 0)]))
    player.frames()
    assert builder.hand is None


def test_drills_and_a_trunk_with_a_change_of_floor_deliver_geodes(player):
    builder = below(player)
    player.press(DRILL, "TAB")
    player.drag(tile(-2), tile(1), let_go=False)
    assert (builder.tool.kind, builder.preview.remark) == ("paint-drill", "4 drills · a full trunk")
    player.button(False, player.pixel(tile(1)))
    player.press("1")
    player.drag(tile(1), tile(4), let_go=False)
    player.press("E")
    player.camera.jump_to(-100, 100, 2)
    player.hover((0, 0))
    player.button(False, player.pixel((0, 0)))
    assert [built(player)[n, 0, MINE][0] for n in range(-2, 5)] == [
        *["drill"] * 4,
        *("trunk", "trunk", "trunk-shaft"),
    ]

    def a_minute(simulation):
        simulation.advance(7200)
        simulation.synchronise()
        before = simulation.ledger.delivered[GEODE]
        simulation.advance(3600)
        simulation.synchronise()
        return simulation.ledger.delivered[GEODE] - before

    assert player.ask(a_minute) == 5760


def test_a_trunk_dragged_down_from_the_surface_runs_up(player):
    below(player, *row("drill"))
    player.press("E", "1")
    player.drag(tile(5), tile(3), let_go=False)
    player.press("Q")
    player.hover(tile(0))
    player.button(False, player.pixel(tile(0)))
    found = built(player)
    assert [kind for kind, _ in found.values()].count("trunk-shaft") == 1
    assert {rotation for _, rotation in found.values()} == {0}
    assert found[1, 0, MINE][0] == found[5, 0, 0][0] == "trunk"


def test_a_row_of_drills_goes_on_past_the_shore_as_a_trunk(player):
    below(player)
    player.press(DRILL)
    player.drag(tile(0), tile(0, -6))
    mine = Mine(SEED)
    assert built(player) == {
        (0, y, MINE): ("drill" if mine.seam_at(X, Y + y) else "trunk", 3) for y in range(-6, 1)
    }
    player.drag(tile(6), tile(7))
    assert len(built(player)) == 7


def test_a_drill_and_a_shaft_turn_to_meet_a_trunk_and_a_shaft_can_be_sunk_from_above(player):
    below(player, in_block("trunk", X, Y, MINE, 1))
    player.press(DRILL)
    player.drag(tile(0, 1))
    player.press("ESCAPE", "E", SHAFT)
    player.drag(tile(0, 2))
    assert [built(player)[0, y, MINE] for y in (1, 2)] == [("drill", 1), ("trunk-shaft", 1)]


def test_what_is_below_is_selected_moved_copied_and_erased_apart_from_the_surface(player, folders):
    above = in_block("module", X, Y), in_block("trunk", X + 1, Y, 1)
    builder = below(player, *row("drill", "trunk", "trunk-shaft"), *above)
    before = built(player)
    player.drag_with("LSHIFT", tile(-1, -1), tile(3, 1))
    assert {b.floor for b in builder.selection} == {MINE} and len(builder.selection) == 3
    library = Library(blueprints_folder())
    library.store("Pit", TOP, builder.selection)
    assert {b.kind for b in library.load(*library.entries()).layout} == {
        b.kind for b in builder.selection
    }
    player.drag(tile(0), tile(0, 1))
    player.chord("C", "V")
    player.drag(tile(1, -1))
    player.press("ESCAPE")
    assert {at for at in built(player) if at[2] == MINE} == {
        (x, y, MINE) for x in range(3) for y in (-1, 1)
    }
    player.drag(tile(1, 1), button=RIGHT)
    assert (1, 1, MINE) not in built(player)
    player.chord("Z", "Z", "Z")
    assert built(player) == before


def test_a_level_trunk_is_pasted_on_either_side(player):
    builder = below(player)
    builder.hold_paste(Layout.of([in_block("trunk", 0, 0)]))
    player.drag(tile(0))
    player.press("E")
    player.drag(tile(1))
    assert set(built(player)) == {(0, 0, MINE), (1, 0, 0)}


def test_markers_and_the_view_remember_the_mine(player):
    below(player)
    player.press("M")
    player.type("Pit")
    player.press("H")
    assert player.camera.floor == 0 and not player.screen.markers.in_sight
    player.choose("Pit")
    path = player.screen.game.saving(player.screen.markers.all)().path
    play(player.app, resume(path))
    player.frames()
    assert player.camera.floor == MINE
    assert [marker.name for marker in player.screen.markers.in_sight] == ["Pit"]


def test_the_hint_flies_to_a_seam_and_its_card_says_what_a_drill_makes(player):
    player.start().screen.goals.explain(GOALS["descent"])
    player.frames()
    player.choose("Geodes")
    player.finish_jobs()
    player.until(lambda: not player.camera.moving)
    assert (player.camera.floor, block_of(*player.camera.tile_at((640, 360)))) == (MINE, (X, Y))
    player.hover(tile(0))
    (card,) = (panel for panel in player.screen.board.panels if type(panel).__name__ == "SeamCard")
    assert card.shows()[0].load == GEODE


def test_the_list_of_stalls_flies_down_to_drills_whose_trunk_leads_nowhere(player):
    player.start(*row("drill", "drill", "trunk")).ask(lambda simulation: simulation.advance(7200))
    player.press("J", mod=pygame.KMOD_LSHIFT)
    player.until(lambda: (found := player.app.dialog.findings) and found.traced == found.stalled)
    (trouble,) = player.app.dialog.findings.troubles
    assert (trouble.machines, trouble.cause.reason) == (2, "Its end leads nowhere.")
    player.frames()
    player.choose(next(name for name in player.spots() if name.endswith("Mine")))
    assert player.camera.floor == MINE
