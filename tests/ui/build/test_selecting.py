import random

import pygame
import pytest

from game.catalog.kind import NORTH, SOUTH
from game.planning.tools import MOST_REPEATED, Drag, Paste
from game.world.diagrams import diagram
from game.world.layout import Building, Layout
from tests.seeds import seeded

RIGHT = pygame.BUTTON_RIGHT
PIECE = diagram("I> > C> >\n. . . K>", ". . > .").moved(5, -7)
BOX = (4, -9), (9, -5)


def standing(player):
    return set(player.buildings().values())


def selection(player):
    return set(player.screen.builder.selection or ())


@pytest.fixture
def selected(player):
    player.start(*PIECE).drag_with("LSHIFT", *BOX)
    return player


@pytest.fixture
def pasting(selected):
    selected.chord("C", "V")
    return selected


def test_boxes_add_and_subtract_on_all_floors(selected):
    assert selection(selected) == set(PIECE)
    selected.drag_with("LCTRL", (7, -8), (8, -7))
    assert {building.kind for building in selection(selected)} == {"item-source", "belt", "stacker"}
    selected.drag_with("LSHIFT", (7, -8))
    assert len(selection(selected)) == 4
    selected.drag((12, 5))
    assert not selection(selected)


def test_tab_keeps_a_box_to_one_floor_and_the_vortex_is_never_selected(player):
    player.start(*PIECE).press("E")
    player.drag_with("LSHIFT", (0, 0), (9, -9), let_go=False)
    player.press("TAB")
    player.button(False, player.pixel((9, -9)))
    player.frames()
    assert {building.kind for building in selection(player)} == {"belt", "stacker"}
    player.chord("A")
    assert selection(player) == set(PIECE)


def test_dragging_the_selection_moves_it_and_can_change_its_floor(selected):
    selected.drag((6, -7), (7, -6), let_go=False)
    selected.press("E", "E")
    selected.button(False, selected.pixel((7, -6)))
    selected.frames()
    moved = {b._replace(floor=b.floor + 1) for b in PIECE.moved(1, 1)}
    assert standing(selected) == selection(selected) == moved
    assert not selected.screen.builder.hand
    selected.chord("Z")
    assert standing(selected) == set(PIECE)


def test_a_move_that_does_not_fit_loses_nothing(selected):
    selected.drag((6, -7), (2, -3))
    assert standing(selected) == selection(selected) == set(PIECE)
    assert selected.screen.notice.shows().text == "Nothing was moved. The vortex is in the way."


@pytest.mark.parametrize("keys", ["RRRR", "FF", "RFRF"])
def test_four_turns_or_two_flips_in_place_give_the_original(selected, keys):
    selected.press(keys[0])
    assert standing(selected) != set(PIECE)
    for name in keys[1:]:
        selected.key(True, name)
    assert standing(selected) == set(PIECE)


@pytest.mark.parametrize("keys", ["RRRR", "FF"])
def test_four_turns_or_two_flips_of_a_paste_give_the_original(pasting, keys):
    before = set(pasting.screen.builder.paste.layout)
    pasting.press(keys[0])
    assert set(pasting.screen.builder.paste.layout) != before
    pasting.press(*keys[1:])
    assert set(pasting.screen.builder.paste.layout) == before


def test_r_and_f_turn_the_building_under_the_mouse(player):
    player.start(Building("bent-stacker", 6, -6)).hover((6, -6))
    player.press("R", "F")
    assert standing(player) == {Building("bent-stacker-mirrored", 6, -6, 0, SOUTH)}


def test_a_building_replaces_a_variant_in_place_but_not_when_it_would_not_fit(player):
    halves = [Building("half-destroyer", x, -6) for x in (6, 7)]
    player.start(*halves, Building("trash", 7, -7)).press("6")
    player.drag((6, -6), (7, -6))
    assert standing(player) == {Building("cutter", 6, -6), halves[1], Building("trash", 7, -7)}


def test_a_paste_changes_only_the_tiles_that_its_preview_showed(player):
    around = [Building("belt", x, y, 0, NORTH) for x in range(4, 12) for y in range(3, 8)]
    player.start(*PIECE, *around).drag_with("LSHIFT", *BOX)
    player.chord("C", "V")
    player.hover((7, 5))
    before, preview = standing(player), player.screen.builder.preview
    player.drag((7, 5))
    assert len(preview.displaced) == 6
    assert standing(player) == before - set(preview.displaced) | set(preview.layout)


def test_only_with_shift_does_a_paste_replace_machines(pasting):
    pasting.drag((8, -7))
    assert Building("cutter", 7, -7) in standing(pasting)
    pasting.drag_with("LSHIFT", (8, -7))
    assert standing(pasting) >= set(PIECE.moved(1, 0))


def test_dragging_repeats_a_paste_and_undoes_as_one(pasting):
    pasting.drag((7, -4), (7, 3))
    assert standing(pasting) == set(PIECE.repeated((0, dy) for dy in (0, 3, 6, 9)))
    pasting.chord("Z")
    assert standing(pasting) == set(PIECE)


def test_a_repeated_paste_has_a_limit():
    tall = Layout.of([Building("belt", 0, 0)]).repeated((0, y) for y in range(1000))
    assert len(Paste.of(tall, 0).placed(Drag.at((0, 0), 0).to((2000, 0), 0))) == MOST_REPEATED


@pytest.mark.parametrize("selecting", [False, True])
def test_x_clears_the_contents(player, selecting):
    player.start(*diagram("I> > >").moved(5, -7)).press("SPACE")
    player.ask(lambda simulation: simulation.advance(60 * 10))
    if selecting:
        player.drag_with("LSHIFT", *BOX)
    player.hover((7, -7))
    player.press("X")
    held = player.ask(lambda sim: [len(sim.inspect(x, -7, 0).holds) for x in (6, 7)])
    assert held == [0 if selecting else 2, 0]


def test_a_move_that_changes_nothing_keeps_the_cargo(player):
    player.start(*diagram("I> > >").moved(5, -7)).press("SPACE")
    player.ask(lambda simulation: simulation.advance(60 * 10))
    player.hover((6, -7))
    player.press("F", "O")
    player.drag((6, -7), (6, -4), (6, -7))
    assert len(player.ask(lambda simulation: simulation.inspect(6, -7, 0).holds)) == 2


def test_a_right_drag_undoes_as_one_even_if_it_began_on_bare_ground(player):
    player.start().press("1")
    player.drag((5, -6), (8, -6))
    built = standing(player)
    player.drag((4, -6), (6, -6), (9, -6), button=RIGHT)
    player.chord("Z")
    assert standing(player) == built
    player.press("Z", mod=pygame.KMOD_LCTRL | pygame.KMOD_LSHIFT)
    assert not standing(player)
    player.chord("Y")
    assert player.screen.notice.shows().text == "Nothing to redo"


def test_from_far_away_ten_thousand_buildings_are_copied_pasted_moved_and_deleted(player):
    block = PIECE.repeated((10 + 4 * x, 20 + 3 * y) for x in range(42) for y in range(40))
    player.start(*block).camera.jump_to(0, 0, 1)
    player.frames()
    player.drag_with("LSHIFT", (5, 5), (200, 150))
    assert len(selection(player)) == 10_080
    player.drag((100, 70), (120, 70))
    assert standing(player) == set(block.moved(20, 0))
    player.chord("C", "V")
    player.drag((-150, 0))
    assert len(standing(player)) == 2 * 10_080
    player.drag((-300, -100), (-10, 100), button=RIGHT)
    assert standing(player) == set(block.moved(20, 0))


def test_losing_focus_abandons_a_move_and_forgets_shift(selected):
    selected.drag((6, -7), (9, -4), let_go=False)
    selected.key(True, "LSHIFT", pygame.KMOD_LSHIFT)
    selected.post(pygame.WINDOWFOCUSLOST)
    selected.button(False, selected.pixel((9, -4)))
    selected.drag((12, 5))
    assert standing(selected) == set(PIECE)
    assert not selection(selected)


@seeded(range(3))
def test_undoing_a_random_run_of_input_restores_the_layout_and_redoing_repeats_it(player, seed):
    chance = random.Random(seed)
    player.start(*PIECE)

    def cell():
        return chance.randrange(2, 11), chance.randrange(-8, 0)

    for _ in range(30):
        player.press(chance.choice("1113456799"))
        player.drag(cell(), cell(), let_go=False)
        player.press(chance.choice(["R", "F", "C", "E", "Q", "Q"]))
        player.button(False, player.pixel(cell()))
        if chance.random() < 0.3:
            player.drag_with("LSHIFT", cell(), cell())
            player.press(chance.choice(["R", "F", "DELETE"]))
        elif chance.random() < 0.2:
            player.drag(cell(), cell(), button=RIGHT)
    last, steps = standing(player), 0
    while standing(player) != set(PIECE):
        steps += 1
        assert steps <= 60
        player.press("Z", mod=pygame.KMOD_LCTRL)
    player.press(*"Y" * steps, mod=pygame.KMOD_LCTRL)
    assert standing(player) == last != set(PIECE)
