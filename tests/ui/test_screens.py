"""Every screen, panel and dialog against committed pictures, at 1280x720 and at 200% scale.

To renew them: pytest tests/ui/test_screens.py --renew-pictures. A dialog's picture is cut to the
dialog. Time stands still throughout, and the only fonts are those that pygame_gui ships.
"""

import os
from datetime import datetime
from importlib import import_module
from inspect import getmembers, isclass
from itertools import combinations
from pkgutil import walk_packages
from types import SimpleNamespace

import pygame
import pytest
from msgspec.structs import replace

import game.ui
from game.campaign import games
from game.campaign.lasting import Reading, Shortage
from game.campaign.reading import campaign
from game.planning.starter.design import Scale
from game.planning.starter.designs import design
from game.render.renderer import Renderer
from game.sim.simulation import Simulation
from game.sim.snapshot import Snapshot
from game.storage.disk.folders import blueprints_folder
from game.storage.library import TOP, Library
from game.storage.saves.moments import read_story
from game.storage.saves.read_write import Marker, Save, Viewpoint, write_save
from game.storage.saves.shelf import delete_save, new_save_path
from game.storage.saves.thinning import Occasion
from game.storage.saves.versions import keep_version, strays, versions_in
from game.ui.factory.opening import Opening, new_factory
from game.ui.framework.floating import Floating
from game.ui.guide.guide import Guide
from game.ui.hud.advice import overload_warning, skipped_message
from game.ui.menu import MainMenu, play
from game.ui.menus.preferences import PAGES, RENDERER
from game.ui.menus.save_cards import CardGrid
from game.ui.menus.settings_screen import SettingsScreen
from game.ui.menus.version_browser import StrayBrowser, Uses
from game.ui.shell.engine import Progress
from game.ui.shell.loading import EngineWait, Loading
from game.ui.shell.outlets import UnseenGpuOutlet
from game.ui.statistics.page import Page
from game.ui.timelapse.screen import TimeLapse
from game.ui.widgets.dialogs import Dialog, Waiting
from game.ui.widgets.panel import Board, Panel
from game.world.blocks import in_block
from game.world.commands import Build
from game.world.diagrams import diagram
from game.world.layout import Layout
from tests import pictures
from tests.render.test_trains import yard
from tests.ui.goals.stages import NAMED, begin_with, reaching, sources

SIZES = {1: (1280, 720), 2: (2560, 1440)}
"""By interface scale."""
SQUARE = (900, 900)
SCENES = {}
WORKS = diagram(
    """
    I> >  >  R> >  H> >  >  >
    .  .  .  .  .  .  .  .  .
    J> >  >  F> >  >  >  >  >
    V> -> -> .  .  .  .  .  .
    """,
    J=("item-source", "SuSuSuSu"),
    V=("paint-source", "b"),
).moved(-12, -2)
ROTATOR, PAINT_SOURCE = (-9, -2), (-12, 1)
CIRCUIT = diagram(
    """
    .  .  .  .  .  T^ .  .  .  .  .  .
    I> >  R> >  >  F> >  >  >  >  T> .
    .  .  ~v .  .  ~v .  .  Yv .  .  .
    .  .  Dv .  .  S^ .  .  ~v .  .  .
    Y> ~> ~> X> ~> D> .  .  C> ~> ~> D>
    .  .  .  B^ .  .  .  .  ~v .  .  .
    B> ~> ~> N< .  .  .  .  N^ .  .  .
    """,
    B=("button", "on"),
    C=("compare", "!="),
    D="display",
    F="filter",
    N=("constant", "42"),
    R="reader",
    S=("constant", "CuCuCuCu"),
    X="wire-bridge",
    Y=("constant", "y"),
    **{"~": "wire"},
).moved(-8, -13)
COMPARE, CONSTANT = (0, -9), (-3, -10)
GOALS = {goal.name: goal for goal in campaign().milestones}


def scene(*panels):
    """Names the classes that the picture is there to show."""

    def listed(setup):
        SCENES[setup.__name__.replace("_", "-")] = setup, set(panels)
        return setup

    return listed


@pytest.fixture
def still(player, folders, monkeypatch):
    """A player for whom no clock runs, and nothing differs from one machine to the next."""
    frozen = SimpleNamespace(perf_counter=lambda: 1.0, monotonic=lambda: 1.0, thread_time=float)
    for module in ("sim.runner", "ui.inspect.probe"):
        monkeypatch.setattr(f"game.{module}.time", frozen)
    monkeypatch.setattr(pygame, "Clock", lambda: SimpleNamespace(tick=lambda: 0))
    monkeypatch.setattr("game.render.art.patterns.shown", False)
    *rows, threads = PAGES["Performance"]
    one_processor = threads._replace(choices={n: threads.choices[n] for n in (None, 1)})
    monkeypatch.setitem(PAGES, "Performance", (*rows, one_processor))
    monkeypatch.setattr(SettingsScreen, "_renderer_advice", lambda _: RENDERER.advice)
    monkeypatch.setattr("secrets.randbelow", lambda _: 31415)
    monkeypatch.setattr(
        player, "frames", lambda count=3, _=0, frames=player.frames: frames(count, 0)
    )
    draw = Renderer.draw
    monkeypatch.setattr(Renderer, "draw", lambda *args, finish=True: draw(*args[:5], finish=True))
    monkeypatch.setattr("game.ui.menu.showcase", lambda: folders / "backdrop")
    return player


def factory(player, at=None, seconds=200, layout=WORKS, **opening):
    """At a milestone, or in the sandbox."""
    simulation = games.new_game(7, sandbox=True, threads=1)
    simulation.execute(Build(layout))
    simulation.advance(seconds * 60)
    if at:
        state, names = simulation.state(), list(GOALS)
        state.progress["goals"] = {"finished": dict.fromkeys(names[: names.index(at)], 0)}
        simulation = games.resume(state, threads=1)
        simulation.advance(20 * 60)
    simulation.synchronise()
    opening.setdefault("viewpoint", Viewpoint(-4, 0, 32, 0))
    play(player.app, Opening(simulation, "Factory", **opening))
    player.frames()
    return player


def compiling(player):
    engine = player.app.engine
    engine.progress, engine.is_ready = Progress("Laying rails", 0.4, True), lambda *_: False
    return engine


@scene("Loading")
def loading(player):
    player.app.show(Loading(compiling(player), False, lambda: None))


@scene("CompilingNote")
def first_menu(player):
    compiling(player)
    player.app.show(MainMenu(player.app))


@scene("EngineWait")
def engine_wait(player):
    player.app.ask(EngineWait(compiling(player), False, lambda: None))


def menu(player):
    """With a saved factory, of which a copy runs behind it."""
    game = factory(player, played=5000).screen.game
    path = game.saving(())().path
    (path.parents[1] / "backdrop").write_bytes(path.read_bytes())
    damaged = path.with_stem("Damaged")
    damaged.write_bytes(b"")
    for day, save in enumerate((damaged, path), 1):
        os.utime(save, (0, datetime(2025, 3, day, 14, 30).timestamp()))
    player.app.show(MainMenu(player.app))
    player.until(lambda: player.screen.backdrop.factory)
    player.app.frame(1)
    return player


@scene("MainMenu")
def main_menu(player):
    menu(player)


@scene("NewGame")
def new_game(player):
    menu(player).choose("New game")
    player.finish_jobs()


@scene("SaveBrowser")
def load(player):
    menu(player).choose("Load")


@scene("StrayBrowser")
def deleted_saves(player):
    """Of a factory that grew, and then lost most of its buildings."""
    works = factory(player, played=5000).screen.game.capture(())()
    path, occasions = new_save_path("Mill"), ["opened", "saved", "loss", "deleted"]
    for hour, count in enumerate((9, 14, 20, 3)):
        state = Simulation.new(7, threads=1)
        state.execute(Build(WORKS.where(slice(count))))
        write_save(path, Save(state.state(), works.thumbnail, played=5000 + 3600 * hour))
        os.utime(path, (0, datetime(2025, 3, 1, 9 + hour, 30).timestamp()))
        keep_version(path, Occasion(occasions[hour]))
    delete_save(path)
    player.app.ask(StrayBrowser(player.app, Uses(*[lambda *_: None] * 2), lambda *_: None))
    player.frames()


@scene("VersionBrowser")
def versions(player):
    deleted_saves(player)
    player.choose("Mill 1")


@scene("LapseCaption", "LapseBar")
def time_lapse(player):
    deleted_saves(player)
    app, story = player.app, read_story(versions_in(strays()[0].folder))
    app.dialogs = []
    app.show(lapse := TimeLapse(app, "Mill 1", story, lambda _: None, lambda: None))
    lapse.is_playing = False
    lapse.timeline.go_to(lapse.timeline.marks[3])
    player.until(lambda: lapse.projector.is_settled)
    player.point(lapse.bar.track.center)


def settings_page(player, name):
    player.app.ask(SettingsScreen(player.app))
    player.frames(1)
    player.choose(name)


@scene("SettingsScreen")
def settings(player):
    settings_page(player, "Display")
    player.app.change_settings(colour_patterns=True)


@scene()
def settings_sound(player):
    settings_page(player, "Sound")


@scene()
def settings_saving(player):
    settings_page(player, "Saving")


@scene()
def settings_performance(player):
    settings_page(player, "Performance")


@scene()
def settings_mouse(player):
    settings_page(player, "Mouse")


@scene()
def settings_keys(player):
    settings_page(player, "Looking")


@scene("GoalPanel", "Coach", "KeyGuide", "MinimapPanel", "Pace", "Toolbar")
def opening(player):
    play(player.app, new_factory(7))


@scene("Fanfare", "Deliveries", "Markers", "Floors", "Variants", "Notice")
def building(player):
    pinned = ("CuCu----", "SbSbSbSb", "RrRrRrRr", "CuCuCuCu:RrRrRrRr")
    factory(player, "mixing", markers=(Marker("Blue stars", -9, 0),), pinned=pinned).press("3")
    player.screen.goals.fanfare.announce(GOALS["three-layers"], GOALS["mixing"])
    player.screen.notice.tell("Saved as Factory 1.")


@scene("TrialPanel", "Debug", "Card", "Note")
def understanding(player):
    factory(player, viewpoint=Viewpoint(-9, 0, 32, 0)).hover(ROTATOR)
    player.press("O", "T", "F5")
    player.until(lambda: player.screen.trials.panel.tester.attempt.result)
    player.screen.pace.overload.shows = lambda: overload_warning(
        Snapshot(None, None, game_speed=0.5, overloaded=True)
    )


@scene("ModuleCard")
def module(player):
    painter = design("paint", Scale.PORT).layout.moved(100, 40)
    player.start(*painter, viewpoint=Viewpoint(110, 60, 12, 0)).drag((101, 42))
    player.until(lambda: (shown := player.screen.module_card.shows()) and shown.flows)


@scene("TrainPanel")
def train(player):
    simulation = games.new_game(7, sandbox=True, threads=1)
    simulation.execute(Build(yard().moved(100, 40)))
    simulation.advance(2950)
    play(player.app, Opening(simulation, "Factory", viewpoint=Viewpoint(105, 44, 32, 0)))
    player.frames()
    player.drag((101, 42))


@scene()
def train_stops(player):
    train(player)
    player.frames()
    player.choose("Add a stop")
    player.hover((104, 41))


@scene("GoalHint")
def goal_hint(player):
    factory(player, "mixing").press("K")
    player.finish_jobs()


@scene()
def goal_hint_of_many(player):
    factory(player, "wheel").screen.goals.explain(GOALS["wheel"])


@scene("SeamCard", "Floors")
def mine(player):
    x, y = -12, 12
    row = [in_block("drill", x + n, y, -1) for n in range(3)]
    row += [
        in_block("trunk-shaft", x + 3, y, -1),
        *(in_block("trunk", x + n, y) for n in range(4, 20)),
    ]
    at = Viewpoint(x * 20 + 20, y * 20 - 10, 4, -1)
    factory(player, layout=Layout.of(row), seconds=20, viewpoint=at).hover((x * 20, y * 20 - 30))


@scene("SearchDialog")
def search(player):
    factory(player).chord("F")
    player.choose("Stars")
    player.finish_jobs()


@scene("Balances")
def made_and_used(player):
    factory(player, "mixing", seconds=5).press("P", "TAB")


@scene("Stalls")
def stalled(player):
    jams = diagram("I> R> R> R> >\n.\nI> F> T>\n.\nI> R> K> T>").moved(20, 20)
    factory(player, layout=jams).press("J", mod=pygame.KMOD_LSHIFT)
    player.until(lambda: (found := player.app.dialog.findings) and found.traced == found.stalled)


def wide_mill(player, *goals, without=(), **progress):
    """These goals are open, and a few old orders are still being met."""
    lines = [*sources("circles", 7), *sources("paint", 3, 7), *sources("white", 9, 10)]
    lines += [*sources("swapping", 3, 19), *sources(goals[0], 2, 22)]
    done = [name for name in reaching(*goals) if name not in without]
    begin_with(player, done, *lines, seconds=70, **progress).pace.toggle()
    player.ask(lambda simulation: simulation.advance(200))
    player.app.frame(0.2)
    player.frames()
    return player


@scene("ScoreBar", "News")
def goals(player):
    """The stock of paint is made up, since a real one would take minutes to fill."""
    screen = wide_mill(player, "tiles", "quarters", "valves", without=["mains"]).screen
    standing = screen.game.standing
    draining = Reading(240, 90, Shortage((0, 2), 900 * 3600, 2400 * 3600, False))
    tiles = next(each for each in standing.open if each.goal.name == "tiles")
    short = tiles._replace(have=90, lines=((tiles.lines[0][0], draining),))
    screen.goals.follow = lambda _: None
    screen.game.standing = standing._replace(
        open=tuple(short if each is tiles else each for each in standing.open)
    )
    screen.goals.panel.choose(tiles.goal)


@scene()
def goals_of_many_lines(player):
    wide_mill(player, "wheel").screen.goals.panel.choose(NAMED["wheel"])


@scene()
def goals_that_change(player):
    wide_mill(player, "orders", "freight", runs={"orders": {"since": 3000, "filled": 2}})
    player.screen.goals.panel.choose(NAMED["orders"])


@scene("Coach")
def later_lesson(player):
    begin_with(player, reaching("modules"))
    player.choose("Take it")
    player.choose("Show me")
    player.app.frame(1)


@scene("ProgressBook")
def roadmap(player):
    wide_mill(player, "pins", "valves").choose("Roadmap")
    player.choose("The wide mill")


@scene()
def research(player):
    wide_mill(player, "pins", "valves").choose("Research")
    player.choose("Richer fields")


@scene()
def orders(player):
    wide_mill(player, "pins", "valves").choose("Standing orders")


@scene()
def achievements(player):
    wide_mill(player, "pins", "valves").choose("Achievements")


@scene("ActCard")
def act(player):
    begin_with(player, reaching("swapping"), *sources("swapping", 3), seconds=70)
    player.ask(lambda simulation: simulation.advance(400))
    while not player.app.dialog:
        player.frames(1)
        player.app.frame(0.2)
    player.app.frame(3)


@scene("Finale")
def finale(player):
    begin_with(player, [*reaching("wheel"), "wheel"], *WORKS, seconds=70)
    player.screen.progress.play_finale()
    player.frames()
    player.choose("Skip")
    player.app.frame(5)


@scene("Guide")
def guide(player):
    factory(player, "floors").screen.open_guide("stacker")


@scene()
def guide_trunks(player):
    player.app.ask(Guide(120, "trunk"))


@scene()
def guide_gravity(player):
    player.app.ask(Guide(120, "stacker"))
    player.frames(1)
    player.choose("Gravity")


@scene()
def guide_colours(player):
    player.app.ask(Guide(120, "mixer"))
    player.frames(1)
    player.choose("Colours")


@scene("Graphs")
def statistics(player):
    factory(player, seconds=450, pinned=("SbSbSbSb",)).press("P")
    player.frames()
    player.choose("Ten minutes")


@scene("EveryKey")
def keys(player):
    factory(player).press("F1")


@scene("PauseMenu")
def pause_menu(player):
    factory(player).press("ESCAPE")


@scene("ShapeViewer")
def shape_viewer(player):
    factory(player).press("I")


@scene("Swatches")
def swatches(player):
    factory(player).drag(PAINT_SOURCE)


def circuit(player, cell):
    """The mouse is on one of its buildings."""
    factory(player, layout=CIRCUIT, viewpoint=Viewpoint(-2, -9, 48, 0)).hover(cell)
    return player


@scene("Card")
def wires(player):
    circuit(player, COMPARE).choose("Wires")
    player.hover(COMPARE)


@scene("SignalEditor")
def constant(player):
    circuit(player, CONSTANT).drag(CONSTANT)


@scene("Options")
def comparison(player):
    circuit(player, COMPARE).drag(COMPARE)


@scene()
def guide_signals(player):
    player.app.ask(Guide(120, "wire"))
    player.frames(1)
    player.choose("Signals")


@scene("LibraryPanel")
def library(player):
    Library(blueprints_folder()).store("Blue stars", TOP, WORKS)
    factory(player).press("B")
    player.finish_jobs()


@scene("PosterDialog")
def poster(player):
    factory(player).press("ESCAPE")
    player.choose("Poster")


@scene("Prompt")
def prompt(player):
    factory(player).choose("Add a marker")


@scene("Message")
def message(player):
    player.app.ask(skipped_message({"Teleporter": 2, "TrainStation": 14}))


@scene("Waiting")
def waiting(player):
    player.app.ask(Waiting("Opening…"))


def assert_laid_out(app, wanted):
    panels = [app.dialog] if app.dialog else [p for p in app.screen.board.panels if p.sheet]
    assert wanted <= {type(panel).__name__ for panel in panels}
    assert all(app.window.get_rect().contains(panel.rect) for panel in panels)
    assert [(a, b) for a, b in combinations(panels, 2) if a.rect.colliderect(b.rect)] == []


def assert_same_on(gpu, player, diff):
    app, outlet = player.app, player.app.display.outlet
    software = pygame.surfarray.array3d(app.window.picture())
    app.display.outlet = UnseenGpuOutlet(outlet.window, gpu)
    player.frames(1)
    app.display.outlet = outlet
    pictures.compare_back_ends(software, pygame.surfarray.array3d(app.window.picture()), diff)


@pytest.mark.parametrize("name", SCENES)
def test_a_screen(still, check, name, gpu_if_any, tmp_path):
    (setup, wanted), app = SCENES[name], still.app
    setup(still)
    still.frames()
    if app.dialog:
        app.screen.draw, app.screen.board = lambda window, _: window.fill("black"), Board([])
    for scale, size in SIZES.items():
        app.adopt(replace(app.settings, interface_scale=scale))
        if hasattr(still.screen, "game"):
            still.camera.zoom *= scale
        if app.mouse:
            still.point(tuple(scale * at for at in app.mouse))
        still.resize(size)
        picture = app.window.picture()
        picture = picture.subsurface(app.dialog.rect) if app.dialog else picture
        check(f"{name}-{scale}00", pygame.surfarray.array3d(picture), palette=True)
        assert_laid_out(app, wanted)
        if gpu_if_any and scale == 1:
            assert_same_on(gpu_if_any, still, tmp_path / f"{name}-gpu.png")
    if hasattr(still.screen, "game"):
        still.camera.zoom /= 2
    still.resize(SQUARE)
    if app.mouse:
        off_centre = (pygame.Vector2(app.mouse) - pygame.Vector2(SIZES[2]) / 2) / 2
        still.point(tuple(map(round, off_centre + app.window.get_rect().center)))
        still.frames()
    assert_laid_out(app, wanted)


def test_every_panel_and_dialog_is_in_a_picture():
    modules = (import_module(found.name) for found in walk_packages(game.ui.__path__, "game.ui."))
    classes = {each for module in modules for _, each in getmembers(module, isclass)}
    panels = {each for each in classes if issubclass(each, Panel)} - {
        Panel,
        Dialog,
        Floating,
        CardGrid,
        Page,
    }
    assert {panel.__name__ for panel in panels} == set().union(*(s[1] for s in SCENES.values()))
