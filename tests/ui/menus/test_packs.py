import pygame
import pytest

from game.catalog.kinds import PACKS, use_packs
from game.catalog.pack import pack_of
from game.planning.toolset import kind_named
from game.storage.shapez2.exporting import blueprint_string
from game.storage.shapez2.importing import parse_blueprint
from game.ui.factory.opening import new_factory
from game.ui.guide.pages import CHAPTERS
from game.ui.menu import MainMenu, play
from game.world.layout import Building, Layout
from tests.packs import MACHINES, contents, edited, works, write_folder


@pytest.fixture
def new_game(player, folders):
    write_folder(folders / "packs/works", contents())
    write_folder(folders / "packs/broken", edited("pack.toml", "title", "tilte"))
    player.app.show(MainMenu(player.app))
    player.frames()
    player.choose("New game")
    player.finish_jobs()
    return player.app.dialog


def start(player):
    player.choose("Start")
    player.finish_jobs()
    return player.screen.game


def test_a_packs_campaign_brings_its_pack_and_outlives_it(player, new_game, folders):
    player.choose("Slices")
    game = start(player)
    assert game.standing.campaign.name == "works/slices"
    assert player.screen.goals.coach.lesson is None
    player.screen.toolbar.refuse("works/quarterer")
    player.screen.leave(lambda: player.app.show(MainMenu(player.app)))
    player.finish_jobs()
    assert PACKS == []
    (folders / "packs/works/pack.toml").unlink()
    player.choose("Continue")
    player.finish_jobs()
    assert player.screen.game.standing.campaign.title == "Slices"
    assert [pack.name for pack in PACKS] == ["works"]


def test_a_pack_is_left_out_unless_it_is_ticked(player, new_game):
    player.choose("Slices")
    player.choose("Works")
    assert start(player).standing.campaign.name == ""
    assert PACKS == []


def test_a_faulty_pack_shows_its_line_until_it_is_mended(player, new_game, folders):
    player.choose("broken")
    assert player.app.dialog.lines[-1] == "pack.toml: tilte: there is no such key"
    player.choose("OK")
    write_folder(folders / "packs/broken", contents("mended"))
    player.post(pygame.WINDOWFOCUSGAINED, window=player.app.display.window)
    player.frames(1)
    player.finish_jobs()
    assert "Mended" in player.spots()


def test_the_packs_folder_is_opened_or_else_named(player, new_game, folders, monkeypatch):
    asked = []
    monkeypatch.setattr("typer.launch", lambda path: asked.append(path) or 1)
    player.choose("Packs folder")
    assert asked == list(player.app.dialog.lines) == [str(folders / "packs")]


def test_every_one_of_many_packs_can_be_reached(player, new_game, folders):
    for number in range(7):
        write_folder(folders / f"packs/z{number}", contents(f"z{number}"))
    player.post(pygame.WINDOWFOCUSGAINED, window=player.app.display.window)
    player.frames(1)
    player.finish_jobs()
    for name in ("More packs", "More packs", "Z6", "Sandbox"):
        player.choose(name)
    start(player)
    assert [pack.name for pack in PACKS] == ["z6"]


def test_each_machine_is_built_from_the_toolbar_inspected_and_explained(player):
    """No kernel may compile on the way, which a fixture of every test sees to."""
    play(player.app, new_factory(7, True, [works()]))
    player.frames()
    player.choose("Packs")
    for number, name in enumerate(MACHINES):
        player.choose(f"works/{name}")
        player.press("F")
        player.drag(cell := (-14 + 5 * number, -6))
        player.press("ESCAPE")
        player.hover(cell)
        player.screen.open_guide(f"works/{name}")
        player.frames()
        assert player.app.dialog.page.title == name.title()
        player.press("ESCAPE")
    built = {kind_named(building.kind).art for building in player.buildings().values()}
    assert built == {f"works/{name}" for name in MACHINES}


def test_a_long_chapter_of_the_guide_keeps_the_open_page_in_its_list(player):
    many = works(machines={f"m{n}": MACHINES["drip"] for n in range(50)}, campaign="")
    play(player.app, new_factory(7, True, [many]))
    player.screen.open_guide("works/m49")
    player.frames()
    assert len(CHAPTERS[-1].pages) == 50
    assert player.app.dialog.rect.contains(player.spots()["M49"].rect)
    assert player.spots()["Packs"].rect.right < player.spots()["Close"].rect.left


def test_a_packs_words_stay_words(player):
    odd = r'"<b>{0}\u0000\n\u202e%s 工場"'
    files = edited(
        "buildings/all.toml", '"Quarterer"', f"{odd}\ndescription = {odd}\nguide = {odd}"
    )
    files["campaigns/slices.toml"] = (
        files["campaigns/slices.toml"]
        .replace(b'"Circles"', odd.encode())
        .replace(b'"Mine them."', odd.encode())
    )
    play(player.app, new_factory(7, False, [pack_of(files)], "works/slices"))
    player.frames()
    player.choose("Packs")
    player.point(player.spots()["works/quarterer"].rect.center)
    player.frames()
    standing = player.screen.game.standing
    for goal in (standing.current.goal, standing.following):
        player.screen.goals.explain(goal)
        player.frames()
    player.choose("Step 1")
    assert player.app.dialog.page.title == "<b>{0}\0\n\u202e%s 工場"


def test_a_paste_names_the_pack_that_it_lacks(player):
    use_packs([works()])
    text = blueprint_string(Layout.of([Building("works/drip", 0, 0), Building("belt", 1, 0)]))
    player.start().screen.clipboard.hold(parse_blueprint(text))
    lacking = "1 × drip from the pack works, which this factory does not have"
    assert player.app.dialog.lines[-1] == lacking
