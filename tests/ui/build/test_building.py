import pygame
import pytest

from game.catalog.kind import EAST, NORTH, SOUTH, WEST
from game.catalog.kinds import OWN_PACK
from game.planning.lines import LINE_OF, LINES
from game.planning.toolset import GROUPS, SHELVES, kind_named, rate
from game.shapes.codes import parse_shape
from game.world.layout import Building

RIGHT = pygame.BUTTON_RIGHT
WEST_FIELD, EAST_FIELD = (-14, 0), (15, 0)


def belts(xs, y=-6, floor=0):
    return [Building("belt", x, y, floor) for x in xs]


def test_the_toolbar_offers_and_explains_every_working_building():
    made = {"vortex", "module", "rail-cross", *LINE_OF} - {
        *("corner", "trunk-corner", "main-corner"),
        *(line.tool for line in LINES.values()),
    }
    offered = [name for group in GROUPS for name in group]
    assert sorted(offered) == sorted(
        k.name for k in OWN_PACK.kinds if k.name not in made and not k.mirrored
    )
    assert len({kind.description for kind in OWN_PACK.kinds}) >= len(
        {kind.art for kind in OWN_PACK.kinds}
    )
    assert len({kind_named(name).description for name in offered}) == len(offered)
    assert rate(kind_named("stacker"), 120) == "20 a minute · 6 fill a belt"
    assert kind_named("lift-down-2-left-mirrored").description == (
        "Carries shapes two floors down, and then to the right."
    )


def test_digits_and_tab_reach_every_variant(player):
    player.start().hover((8, -6))
    for shelf in SHELVES.values():
        for slot, group in enumerate(shelf):
            player.press(str((slot + 1) % 10))
            for name in group:
                assert player.screen.builder.tool.kind == name
                player.press("TAB")
        player.press("TAB", mod=pygame.KMOD_LSHIFT)
        assert player.screen.builder.tool.kind == shelf[-1][-1]
        player.press("Z")
    assert player.screen.toolbar.shelf() == "Factory"


def test_the_shelf_follows_its_tab_and_the_pipette(player):
    player.start(Building("xor", 8, -6)).choose("Trains")
    assert "rail" in player.spots()
    player.hover((8, -6))
    player.press("C", "ESCAPE", "1")
    assert player.screen.builder.tool.kind == "wire"


def test_rotating_and_mirroring(player):
    player.start().press("6", "R", "R", "F")
    player.press("R", mod=pygame.KMOD_LSHIFT)
    player.drag((6, -6))
    assert list(player.buildings().values()) == [Building("cutter-mirrored", 6, -6, 0, SOUTH)]


@pytest.mark.parametrize(
    ("keys", "cell", "words"),
    [
        (["2"], (6, -6), "The extractor must stand on a shape field"),
        (["5"], (0, 0), "The vortex is in the way"),
        (["5"], (7, -6), "The trash is in the way"),
        (["6"], (7, -5), "The trash is in the way"),
        (["7", "E", "E"], (6, -6), "The stacker would reach past"),
    ],
)
def test_a_refused_spot_says_why_and_builds_nothing(player, keys, cell, words):
    before = player.start(Building("trash", 7, -6), *belts([7], -5)).buildings()
    player.press(*keys)
    player.hover(cell)
    assert player.screen.builder.preview.refusal.startswith(words)
    player.drag(cell)
    assert player.buildings() == before


def test_a_drag_builds_exactly_its_preview_and_only_when_let_go(player):
    player.start().press("1")
    player.drag((5, -8), (5, -7), (8, -5), let_go=False)
    previewed = set(player.screen.builder.preview.layout)
    assert Building("corner", 5, -5, 0, SOUTH) in previewed
    assert not player.buildings()
    player.button(False, player.pixel((8, -5)))
    assert set(player.buildings().values()) == previewed


def test_f_takes_a_dragged_belt_the_other_way_round(player):
    player.start().press("1")
    player.drag((5, -8), (5, -7), (8, -5), let_go=False)
    player.press("F")
    player.button(False, player.pixel((8, -5)))
    assert player.buildings()[8, -8, 0] == Building("corner-mirrored", 8, -8, 0, EAST)


def test_two_drags_within_one_frame_join(player):
    player.start().press("1")
    for start, end in (((5, -8), (7, -8)), ((7, -8), (7, -6))):
        player.button(True, player.pixel(start))
        player.button(False, player.pixel(end))
    assert player.buildings()[7, -8, 0] == Building("corner-mirrored", 7, -8, 0, EAST)


def test_a_dragged_row_leaves_out_what_is_refused_and_says_so(player):
    player.start(Building("trash", 6, -6)).press("5")
    player.drag((4, -6), (7, -6))
    kinds = {x: building.kind for (x, _, _), building in player.buildings().items()}
    assert kinds == {4: "rotator-cw", 5: "rotator-cw", 6: "trash", 7: "rotator-cw"}
    assert "The trash is in the way" in player.screen.notice.shows().text


@pytest.mark.parametrize("holding", [[], ["5"]])
def test_a_fast_right_drag_deletes_without_gaps_and_only_on_this_floor(player, holding):
    player.start(*belts(range(-9, 10)), *belts([0], floor=1)).press(*holding)
    player.drag((-8, -6), (8, -6), button=RIGHT)
    assert set(player.buildings()) == {(-9, -6, 0), (9, -6, 0), (0, -6, 1)}


def test_a_right_click_puts_the_tool_down_before_it_deletes(player):
    player.start(*belts([6])).press("5")
    player.drag((6, -6), button=RIGHT)
    assert player.screen.builder.tool is None
    assert len(player.buildings()) == 1
    player.drag((6, -6), button=RIGHT)
    assert not player.buildings()


def test_escape_cancels_a_drag_then_the_tool_and_then_pauses(player):
    player.start().press("1")
    player.drag((5, -6), (8, -6), let_go=False)
    player.press("ESCAPE")
    player.button(False, player.pixel((8, -6)))
    assert not player.buildings()
    assert player.screen.builder.tool
    player.press("ESCAPE")
    assert not player.screen.builder.tool
    assert not player.app.dialog
    player.press("ESCAPE")
    assert "Resume" in player.spots()
    assert player.screen.game.runner.speed == 0


def test_a_click_on_a_panel_builds_nothing_under_it(player):
    player.start().press("5")
    player.choose("cutter")
    assert player.screen.builder.tool.kind == "cutter"
    assert not player.buildings()


def test_from_far_away_no_single_building_is_placed(player):
    player.start().camera.jump_to(0, 0, 3)
    player.press("5")
    player.drag((-9, -9), (9, -9))
    assert not player.buildings()


def test_o_selects_what_is_connected_and_delete_removes_it(player):
    player.start(*belts(range(-8, -3), y=0), *belts([6, 7])).hover((-6, 0))
    player.press("O")
    assert player.screen.guide.shows()[0] == "5 selected"
    player.press("DELETE")
    assert set(player.buildings()) == {(6, -6, 0), (7, -6, 0)}


def test_o_on_bare_ground_selects_nothing(player):
    player.start(*belts([6])).hover((8, -8))
    player.press("O", "DELETE")
    assert len(player.buildings()) == 1


def test_the_pipette_copies_kind_rotation_and_text(player):
    source = Building("item-source", 6, -6, 0, NORTH, "RrRrRrRr")
    player.start(source).hover((6, -6))
    player.press("C")
    player.drag((8, -6))
    assert player.buildings()[8, -6, 0] == source._replace(x=8)
    assert not player.app.dialog


def test_the_pipette_takes_up_any_kind_in_the_catalog(player):
    kinds = [
        kind for kind in OWN_PACK.kinds if not (kind.fixed or kind.needs_field or kind.mirrored)
    ]
    player.start(*(Building(k.name, 100 + 8 * i, 0, 1) for i, k in enumerate(kinds))).press("E")
    for building in player.buildings().values():
        player.camera.jump_to(building.x, building.y)
        player.point(player.pixel(building[1:3]))
        player.press("C")
        plain = {kind: line.tool for kind, line in LINE_OF.items()}
        assert player.screen.builder.tool.kind == plain.get(building.kind, building.kind)


def test_an_item_source_asks_for_a_shape_until_it_gets_one(player):
    player.start().press("2", "TAB", "R", "R")
    player.drag((3, 0))
    player.type("CrCrzz")
    assert "not a shape" in player.app.dialog.problem
    player.press("A", mod=pygame.KMOD_LCTRL)
    player.type("CrCrSbSb")
    assert player.buildings()[3, 0, 0] == Building("item-source", 3, 0, 0, WEST, "CrCrSbSb")
    player.ask(lambda simulation: simulation.advance(60 * 10))
    player.until(lambda: player.ask(lambda sim: sim.ledger.delivered[parse_shape("CrCrSbSb")]))


@pytest.mark.parametrize("text", ["<b>é & ß</b> %{x}", "pygame-gui.OK", "Wasd 123 " * 100 + "."])
def test_a_label_keeps_its_text_as_typed(player, text):
    player.start().press("8", "TAB")
    player.drag((6, -6))
    player.type(text)
    assert player.buildings()[6, -6, 0].setting == text
    player.press("ESCAPE")
    player.drag((7, -6))
    assert player.app.dialog.title == "Label"
    player.press("RETURN")
    assert player.buildings()[6, -6, 0].setting == text


def test_clearing_a_label_does_not_ask_again(player):
    player.start(Building("label", 6, -6, setting="a\0b\n\u0301\U0001f600")).drag((6, -6))
    player.press("BACKSPACE", "RETURN")
    player.frames()
    assert player.buildings()[6, -6, 0].setting == ""
    assert not player.app.dialog


def test_building_and_deleting_ripple_for_a_moment(player):
    player.start().press("5")
    player.drag((6, -6))
    player.drag((6, -6), (8, -6), button=RIGHT)
    assert [ripple.placed for ripple in player.screen.marks.ripples] == [True, False]
    player.frames(5, 0.1)
    assert not player.screen.marks.ripples


@pytest.mark.parametrize("far", [10**9, -(10**9)])
def test_a_click_far_from_the_origin_builds_on_its_tile(player, far):
    player.start().camera.jump_to(far, -far)
    player.press("1")
    player.drag((far + 1, 2 - far), (far + 2, 2 - far))
    assert set(player.buildings()) == {(far + 1, 2 - far, 0), (far + 2, 2 - far, 0)}
