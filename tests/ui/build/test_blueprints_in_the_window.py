import pygame
import pytest

from game.catalog.kind import MINE, NORTH
from game.storage.library import Library
from game.storage.shapez2.exporting import blueprint_string
from game.storage.shapez2.importing import parse_blueprint
from game.ui.build.library_panel import LibraryPanel
from game.world.blocks import in_block
from game.world.layout import Building, Layout
from tests.storage.shapez2.test_space_belts import giver, imported, space, taker

PIECE = (
    Building("item-source", 6, -6, 0, NORTH, "RrRrRrRr"),
    Building("stacker", 7, -6),
    Building("belt", 8, -6, 2),
)


def shifted(dx, dy):
    return set(Layout.of(PIECE).moved(dx, dy))


def standing(player):
    return set(player.buildings().values())


@pytest.fixture
def selected(player):
    player.start(*PIECE).drag_with("LSHIFT", (6, -6), (8, -6))
    return player


@pytest.fixture
def library(folders):
    library = Library(folders / "blueprints")
    for name, folder, kind in (("Cut", "Shapes", "cutter"), ("Mix", "Paint", "mixer")):
        library.store(name, folder, Layout.of([Building(kind, 0, 0)]))
    return library


def listed(library):
    return [(entry.folder, entry.name) for entry in library.entries()]


def test_a_copy_is_a_shapez_2_string_and_pastes_with_floors_and_settings(selected):
    selected.chord("C")
    assert set(parse_blueprint(pygame.scrap.get_text()).layout) == shifted(-7, 6)
    selected.chord("V")
    selected.drag((7, -8))
    assert standing(selected) == {*PIECE, *shifted(0, -2)}


def test_a_paste_pressed_in_the_same_frame_as_its_cut_waits_for_it(selected):
    pygame.scrap.put_text("something else")
    for name in "XV":
        selected.key(True, name, pygame.KMOD_LCTRL)
        selected.key(False, name)
    selected.until(lambda: selected.screen.builder.paste)
    assert not standing(selected)
    selected.drag((7, -8))
    assert standing(selected) == shifted(0, -2)


def test_copying_nothing_leaves_the_clipboard_alone(player):
    pygame.scrap.put_text("mine")
    player.start().chord("C")
    assert pygame.scrap.get_text() == "mine"


def test_a_string_from_elsewhere_pastes_and_lists_what_was_left_out(player, blueprint):
    pygame.scrap.put_text(f"try this:\n```\n{blueprint.read_text()}\n```")
    player.start().chord("V")
    assert "1 × Teleporter" in player.app.dialog.lines
    player.press("RETURN")
    player.drag((7, -6))
    assert set(player.buildings()) == {(x, -6, 0) for x in (6, 7, 8)}


@pytest.mark.parametrize(
    "text", ["", "hello", "SHAPEZ2-3-AAAA$", "é" * 100_000, blueprint_string(Layout.of([]))]
)
def test_a_bad_string_gets_one_line(player, text):
    pygame.scrap.put_text(text)
    player.start().chord("V")
    words = player.screen.notice.shows().text
    assert words.startswith("Nothing to paste: ")
    assert len(words) < 200
    assert not player.screen.builder.paste


def test_a_dropped_blueprint_becomes_the_paste_even_from_the_pause_menu(player, folders):
    (folders / "piece.txt").write_text(blueprint_string(Layout.of(PIECE)))
    player.start().press("ESCAPE")
    player.post(pygame.DROPFILE, file=str(folders / "piece.txt"))
    player.until(lambda: player.screen.builder.paste)
    player.drag((7, -6))
    assert standing(player) == set(PIECE)


@pytest.mark.parametrize("name", ["Stack", "../<b>é/CON"])
def test_a_selection_is_kept_with_a_picture_and_pasted_again(selected, folders, name):
    selected.press("B")
    selected.type(name)
    selected.finish_jobs()
    (entry,) = Library(folders / "blueprints").entries()
    assert entry.name == name
    assert entry.thumbnail_png.startswith(b"\x89PNG")
    selected.choose(name)
    selected.finish_jobs()
    selected.drag((7, -8))
    assert standing(selected) == {*PIECE, *shifted(0, -2)}


def test_a_used_name_replaces_only_when_the_player_agrees(selected, library):
    selected.press("B", "ESCAPE")
    selected.choose("Paint")
    for answer, buildings in (("Cancel", 1), ("Replace", 3)):
        selected.choose("Keep 3 buildings")
        selected.type("Mix")
        selected.choose(answer)
        assert library.entries("Paint")[0].buildings == buildings


def test_enter_takes_the_first_match_of_the_search(player, library):
    player.start().press("B")
    assert {"Cut", "Mix"} <= player.spots().keys()
    player.type("shap")
    player.finish_jobs()
    assert [building.kind for building in player.screen.builder.paste.layout] == ["cutter"]


def test_renaming_moving_and_deleting(player, library):
    player.start().press("B")
    player.choose("Paint")
    assert "Cut" not in player.spots()
    player.choose("Rename")
    player.type("Yellow")
    player.choose("Move to a folder")
    player.choose("Shapes")
    assert listed(library) == [("Shapes", "Cut"), ("Shapes", "Yellow")]
    player.choose("Delete this folder")
    player.choose("Move to a folder")
    player.choose("New folder")
    player.type("Old")
    assert library.folders() == ["Old", "Shapes"]
    player.choose("Old")
    player.choose("Delete")
    player.press("RETURN")
    assert len(listed(library)) == 2
    player.choose("Delete")
    player.choose("Delete")
    assert listed(library) == [("Shapes", "Cut")]


def test_every_page_and_folder_can_be_reached(player, library):
    for number in range(14):
        library.store(f"Piece {number:02}", f"Z{number:02}", Layout.of(PIECE))
    player.start().press("B")
    player.choose("Next")
    player.choose("Next")
    assert "Piece 13" in player.spots()
    player.point(player.spots()["Paint"].rect.center)
    for _ in range(9):
        player.post(pygame.MOUSEWHEEL, y=-1, precise_y=-1)
    player.frames()
    assert "Z13" in player.spots()


def test_a_damaged_file_or_picture_does_not_spoil_the_library(player, library):
    (library.root / "broken.spz2bp").write_text("nonsense")
    library.set_thumbnail(library.entries("Paint")[0], b"not a picture")
    player.start().press("B")
    player.until(lambda: player.spots()["broken"].tip)
    player.until(lambda: library.entries("Paint")[0].thumbnail_png.startswith(b"\x89PNG"))
    assert isinstance(player.app.dialog, LibraryPanel)


@pytest.mark.parametrize("beside", [(), PIECE], ids=["alone", "under a factory"])
def test_a_blueprint_of_the_mine_gets_a_picture(player, library, beside):
    mine = [in_block("drill", 0, 0, MINE), in_block("trunk", 1, 0, MINE)]
    library.store("Dig", "Deep", Layout.of([*mine, *beside]))
    player.start().press("B")
    player.until(lambda: library.entries("Deep")[0].thumbnail_png.startswith(b"\x89PNG"))
    assert isinstance(player.app.dialog, LibraryPanel)


def test_a_clipboard_that_takes_nothing_is_reported_and_a_cut_removes_nothing(
    selected, monkeypatch
):
    def refuse(_):
        raise pygame.error("busy")

    monkeypatch.setattr(pygame.scrap, "put_text", refuse)
    selected.chord("X")
    assert selected.screen.notice.shows().text.startswith("Nothing was copied")
    assert standing(selected) == set(PIECE)
    selected.press("I")
    selected.choose("Copy")
    assert selected.app.dialog.fault.startswith("Nothing was copied")


def test_a_platform_blueprint_is_pasted_whole_and_on_the_grid(player):
    islands = (
        giver("SpaceBelt", 0, 0, 0),
        space("SpaceBelt_Forward", 1),
        taker("SpaceBelt", 2, 0, 0),
    )
    blueprint = imported(*islands)
    player.start().camera.jump_to(67, 73, 8)
    player.screen.clipboard.hold(blueprint)
    player.hover((67, 73))
    player.drag((67, 73))
    assert (
        player.ask(lambda simulation: len(simulation.world.layout())) == len(blueprint.layout) + 1
    )
    trunk = next(b for b in player.buildings().values() if b.kind == "trunk")
    assert len(player.ask(lambda sim: sim.connected(*trunk[1:4]))) == blueprint.layout.count
