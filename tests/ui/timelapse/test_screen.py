import gc
import threading
import weakref

import pytest

from game.catalog.kinds import PACKS
from game.sim.simulation import Simulation
from game.storage.saves.read_write import Save, write_save
from game.storage.saves.save_file import SaveFile
from game.storage.saves.shelf import delete_save, new_save_path
from game.storage.saves.versions import versions_of
from game.ui.menu import MainMenu
from game.ui.menus.save_browser import SaveBrowser
from game.ui.play.playing import Playing
from game.ui.timelapse import projector
from game.ui.timelapse.screen import TimeLapse
from game.world.commands import Build
from game.world.layout import Building, Layout
from tests.packs import works
from tests.ui.factory.test_recovery import overlap_buildings

SIZES = (4, 30, 10, 90)
"""The belts at each moment."""


def with_belts(count):
    simulation = Simulation.new(7, threads=1)
    simulation.execute(Build(Layout.of(Building("belt", 9 + x, 9) for x in range(count))))
    return Save(simulation.state(), played=60 * count)


@pytest.fixture(autouse=True)
def no_backdrop(folders, monkeypatch):
    monkeypatch.setattr("game.ui.menu.showcase", lambda: folders / "no showcase")


@pytest.fixture
def save(folders):
    file = SaveFile("Mill")
    for belts in SIZES:
        file.write(with_belts(belts))
    return file.path


def watch(player, *buttons):
    player.app.show(MainMenu(player.app))
    player.frames(1)
    for name in ("Load", *buttons, "Time-lapse"):
        player.choose(name)
    player.until(lambda: isinstance(player.screen, TimeLapse))
    player.frames(1)
    return player.screen


def belts_shown(player):
    lapse = player.screen
    player.until(lambda: lapse.projector.is_settled)
    reel = lapse.projector.reel
    revision = reel.runner.ask(lambda simulation: simulation.revision).result()
    player.until(lambda: lapse.projector.snapshot.still.revision == revision)
    return lapse.projector.snapshot.buildings - 1


def step_through(player):
    """Give the belts at each moment that can be reached."""
    lapse, shown = player.screen, []
    player.press("LEFT")
    while lapse.timeline.time < lapse.timeline.length:
        player.press("RIGHT")
        shown.append(belts_shown(player))
        player.finish_jobs()
    return shown


def opened(player):
    player.until(lambda: isinstance(player.screen, Playing))
    return player.screen.game


def test_it_plays_through_every_moment_and_stops_on_the_whole_factory(player, save):
    lapse, counts = watch(player), set()
    player.press("PERIOD", "PERIOD")

    def has_ended():
        counts.add(lapse.projector.snapshot and lapse.projector.snapshot.buildings - 1)
        return not lapse.is_playing

    player.until(has_ended)
    assert belts_shown(player) == 90 and len(counts - {None, *SIZES}) > 5
    player.until(lambda: lapse.camera.area().holds(with_belts(90).state.layout.area()))
    player.press("SPACE")
    assert lapse.is_playing and lapse.timeline.chosen == 0


def test_the_bar_goes_to_a_moment_or_between_two(player, save):
    lapse = watch(player)
    track, marks = lapse.bar.track, lapse.timeline.marks
    xs = [track.left + round(track.width * mark / marks[-1]) for mark in marks]
    player.button(True, (xs[2] + 4, track.centery))
    player.frames(1)
    assert belts_shown(player) == 30
    assert lapse.board.panels[0].shows() == ("Mill 1", 31, "Played 30 min")
    player.point(((xs[3] + xs[4]) // 2, 0))
    player.frames(1)
    between = belts_shown(player)
    player.point((xs[3] + 20, 0))
    player.button(False, (0, 0))
    player.point(track.midleft)
    player.frames(1)
    assert 10 < belts_shown(player) < between < 90


@pytest.mark.parametrize("steps", [2, 4])
def test_a_copy_of_any_moment_opens_as_a_new_save_and_changes_no_file(player, save, folders, steps):
    files = {path: path.read_bytes() for path in folders.rglob("*.shapemill") if path.is_file()}
    watch(player)
    player.press(*["RIGHT"] * steps)
    player.choose("Open a copy")
    written = opened(player).saving(())().path
    assert (written.stem, len(player.buildings())) == ("Mill 1 restored 1", SIZES[steps - 1])
    assert all(path.read_bytes() == content for path, content in files.items())


def test_going_back_finds_the_list_as_it_was_and_leaves_no_thread(player, save):
    threads = [thread.name for thread in threading.enumerate()].count("simulation")
    watch(player)
    assert step_through(player) == [*SIZES]
    player.press("ESCAPE")
    player.finish_jobs()
    assert isinstance(player.screen, MainMenu) and isinstance(player.app.dialog, SaveBrowser)
    assert [thread.name for thread in threading.enumerate()].count("simulation") <= threads


def test_a_deleted_save_can_be_watched(player, save):
    delete_save(save)
    watch(player, "Deleted and other saves", "Mill 1")
    assert step_through(player) == [*SIZES]


def spoil_a_column(path):
    content = bytearray(path.read_bytes())
    content[content.index(b"buildings/x") + 14] ^= 0xFF
    path.write_bytes(content)


@pytest.mark.parametrize(
    "harm", [lambda path: path.write_text(""), spoil_a_column, overlap_buildings]
)
@pytest.mark.parametrize("which", [0, 2])
def test_a_damaged_moment_is_left_out_and_counted(player, save, written, harm, which):
    harm(versions_of(save)[::-1][which].path)
    lapse = watch(player)
    player.until(lambda: lapse.timeline.damaged or player.press("RIGHT") or player.finish_jobs())
    lapse.timeline.go_to(0)
    assert step_through(player) == [size for at, size in enumerate(SIZES) if at != which]
    assert any(text.endswith("1 damaged and left out") for text in written)


def test_with_no_whole_moment_the_player_is_told_why(player):
    write_save(path := new_save_path("Gift"), with_belts(5))
    spoil_a_column(path)
    player.app.show(MainMenu(player.app))
    player.frames(1)
    player.choose("Load")
    player.choose("Time-lapse")
    player.until(lambda: getattr(player.app.dialog, "title", "") == "No moment could be opened")
    assert isinstance(player.screen, MainMenu) and "damaged" in player.app.dialog.lines[0]


def test_a_save_with_a_pack_and_one_moment_is_built_from_bare_land(player, written, cut_short):
    simulation = Simulation.new(7, 1, [works()])
    machine = Layout.of([Building("works/quarterer", 5, 5)], simulation.world.kinds)
    simulation.execute(Build(machine))
    write_save(new_save_path("Gift"), Save(simulation.state()))
    lapse = watch(player)
    player.press("LEFT")
    assert (belts_shown(player), step_through(player)) == (0, [1])
    assert "works/quarterer" in {b.kind for b in lapse.projector.snapshot.still.buildings}
    assert [pack.name for pack in PACKS] == ["works"]
    assert any("only moment" in text for text in written) and cut_short == []
    player.press("ESCAPE")
    assert PACKS == []


def test_the_screen_answers_while_a_moment_loads(player, save, written, monkeypatch):
    free, load = threading.Event(), projector.load_reel
    monkeypatch.setattr(projector, "load_reel", lambda *what: free.wait(60) and load(*what))
    lapse = watch(player)
    player.frames(5, 0.1)
    assert lapse.timeline.time == 0 and "Loading moment 1 of 4" in written
    player.press("RIGHT", "RIGHT")
    free.set()
    assert belts_shown(player) == 30


def test_only_two_factories_are_ever_in_memory(player, save, monkeypatch):
    worlds, restore, most = weakref.WeakSet(), Simulation.restore, []

    def counted(*arguments, **options):
        simulation = restore(*arguments, **options)
        worlds.update((simulation.world, simulation.tables))
        most.append(len(worlds) / 2)
        return simulation

    monkeypatch.setattr(Simulation, "restore", counted)
    gc.disable()
    try:
        watch(player)
        step_through(player)
        player.press("LEFT", "LEFT", "LEFT")
        belts_shown(player)
    finally:
        gc.enable()
    assert len(most) > 5 and max(most) == 2


def test_the_camera_is_the_players_until_it_is_told_to_follow(player, save):
    lapse = watch(player)
    player.press("LEFT")
    belts_shown(player)
    player.button(True, (640, 300))
    player.point((340, 300))
    player.button(False, (340, 300))
    player.frames(5, 0.1)
    assert lapse.camera.x > 5
    player.press("H")
    player.until(lambda: abs(lapse.camera.x) < 1)
