"""The screen on which the game is played, and the list of its features."""

from functools import partial
from pathlib import Path

import pygame

from game.campaign.goals import Research
from game.errors import naming
from game.planning.lines import BELT
from game.storage.saves.read_write import is_save, read_save
from game.storage.saves.rescue import Rescued
from game.storage.shapez2.importing import Imported, read_blueprint
from game.ui.build.block_grid import BlockGrid
from game.ui.build.build_keys import BuildKeys
from game.ui.build.builder import Builder
from game.ui.build.clipboard import Clipboard
from game.ui.build.flights import Flights
from game.ui.build.inlet_signs import InletSigns
from game.ui.build.key_guide import KeyGuide
from game.ui.build.library_items import LibraryItems
from game.ui.build.library_key import LibraryKey
from game.ui.build.marks import Marks
from game.ui.build.mouse import Mouse
from game.ui.build.toolbar import Toolbar
from game.ui.build.wheel import Wheel
from game.ui.editors.editors import Editors
from game.ui.factory.opening import Opening, resume
from game.ui.factory.playthrough import Playthrough
from game.ui.framework.notice import Note
from game.ui.framework.screen import FeatureScreen
from game.ui.goals.coach import Shortcuts
from game.ui.goals.goal_hint import Offers
from game.ui.goals.goals import Goals
from game.ui.goals.needed_fields import NeededFields
from game.ui.guide.guide_key import GuideKey
from game.ui.hud.advice import EditReports, skipped_message
from game.ui.hud.deliveries import Deliveries
from game.ui.hud.floors import Floors
from game.ui.hud.markers import Markers
from game.ui.hud.minimap_panel import MinimapPanel
from game.ui.hud.pace import Pace
from game.ui.hud.sound_cues import SoundCues
from game.ui.hud.soundscape import Soundscape
from game.ui.hud.steering import Steering
from game.ui.input.keys import CTRL, Action
from game.ui.inspect.debug import Debug, DebugTints
from game.ui.inspect.end_tags import EndTags
from game.ui.inspect.flushing import Flushing
from game.ui.inspect.inspector import Inspector
from game.ui.inspect.jams import Jams
from game.ui.inspect.module_card import ModuleCard
from game.ui.inspect.probe import Probe
from game.ui.inspect.reader_tags import ReaderTags
from game.ui.inspect.seam_card import SeamCard
from game.ui.inspect.shape_key import ShapeKey
from game.ui.inspect.signs import Signs
from game.ui.inspect.trials import Trials
from game.ui.menus.pause import PauseMenu
from game.ui.menus.poster_dialog import PosterDialog
from game.ui.menus.save_cards import play_time
from game.ui.play.saving import Saver
from game.ui.progress.progress import Progress
from game.ui.search.finder import Finder
from game.ui.shell.app import App
from game.ui.shell.loading import when_ready
from game.ui.statistics.statistics_key import StatisticsKey
from game.ui.trains.controls import TrainControls
from game.ui.trains.ride import Ride
from game.ui.widgets.sheet import Act


class Playing(FeatureScreen):
    def __init__(self, app: App, opening: Opening, to_menu: Act) -> None:
        super().__init__(app, Playthrough(opening, app.window.size))
        self._to_menu = to_menu
        add, context, game = self.add, self.context, self.game
        self.builder = builder = Builder(game.asker, self.edited)
        self.probe = probe = Probe(game.asker)
        self.pace, self.debug = Pace(context), Debug(game)

        # Features follow, draw, stack their panels and answer Esc in the order of this list.
        ride = add(Ride(game))
        self.steering = Steering(game.camera)
        mouse = add(Mouse(context, self.steering, builder, self.click, self.open))
        add(self.steering)
        self.floors = Floors(context, lambda: BELT.lift in builder.locked)
        fly_to = add(Flights(context, self.steering, builder, mouse, self.floors)).fly_to
        self.clipboard = Clipboard(context, builder)
        items = LibraryItems(app, builder, self.clipboard)
        self.toolbar = add(Toolbar(context, builder, items))
        add(self.floors)
        build_keys = add(BuildKeys(context, builder, self.toolbar, self.floors))
        add(Wheel(context, self.steering, builder, build_keys))
        add(self.clipboard)
        add(LibraryKey(context, builder, items))
        add(EditReports(self.notice))
        add(SoundCues())
        add(Soundscape(game))
        add(DebugTints(self.debug))
        self.railway = add(TrainControls(context, builder, ride, fly_to))
        add(Editors(context, builder))
        self.end_tags = add(EndTags(context))
        self.inlet_signs = add(InletSigns(context, builder))
        self.reader_tags = add(ReaderTags(context))
        self.signs = add(Signs(context, probe))
        add(Jams(context, self.signs))
        add(Flushing(context, probe))
        self.trials = add(Trials(context, builder, self.signs))
        self.inspector = add(Inspector(context, builder, probe, self.signs, self.pace))
        self.module_card = add(ModuleCard(context, builder))
        add(SeamCard(context, self.inspector.card))
        add(ShapeKey(context, builder, probe))
        self.open_guide = add(GuideKey(context, builder)).read_about
        offers = Offers(add(Finder(context, fly_to)).visit, items.take, self.open_guide)
        shortcuts = Shortcuts(items.take, self._show_research, self.floors.go_to)
        self.goals = add(Goals(context, self.toolbar, offers, shortcuts))
        self.needed_fields = add(NeededFields(context))
        add(self.pace)
        self.deliveries = add(Deliveries(context))
        add(StatisticsKey(context, self.deliveries, self.signs.fly_to))
        self.markers = Markers(context, opening.markers, fly_to)
        add(MinimapPanel(context, self.markers, fly_to, self.pause))
        self.progress = add(
            Progress(
                context, self.goals.explain, self.open_guide, self.floors.go_to, mouse.holds_mouse
            )
        )
        add(self.markers)
        self.marks = add(Marks(game, builder, self.markers))
        add(BlockGrid(game.renderer.options, builder))
        add(self.debug)
        self.guide = add(KeyGuide(context, builder, self.hints, self.railway.is_open))
        self.saver = add(Saver(context, self.markers))
        self.drag_note = add(Note(mouse.drag_note))
        add(self.notice)

        if opening.skipped:
            app.ask(skipped_message(opening.skipped))

    def handle(self, event: pygame.Event) -> None:
        """A player who began a drag with Ctrl still holds it, and means S to move, not to save."""
        if event.type == pygame.KEYDOWN and (route := self.builder.route) and route.takes_all:
            event = pygame.Event(event.type, event.dict | {"mod": event.mod & ~CTRL})
        super().handle(event)

    def open_dropped(self, path: Path) -> None:
        app, complain = self._app, self._app.complain("It could not be opened")

        def check() -> Imported | None:
            with naming(path.name):
                if not is_save(path):
                    return read_blueprint(path)
                read_save(path)
                return None

        def play(opening: Opening) -> None:
            app.show(Playing(app, opening, self._to_menu))

        def go_on(blueprint: Imported | None) -> None:
            if blueprint:
                self.clipboard.hold(blueprint)
            else:
                # It is read again after saving, since it may be this very game's file.
                self.leave(partial(app.wait_for, "Opening…", partial(resume, path), play, complain))

        when_ready(app, partial(app.wait_for, "Opening…", check, go_on, complain))

    def _show_research(self, research: Research) -> None:
        self.progress.show_research(research)

    def leave(self, then: Act) -> None:
        self.saver.save_and_leave(then)

    def rescue(self) -> Rescued:
        return self.game.rescue(self.markers.all)

    def pause(self) -> None:
        game = self.game
        where = f"seed {game.seed}" if game.terrain else "on the test rig"
        entries: list[tuple[str, str, Act]] = [
            ("Save", "save", self.saver.save),
            ("Guide", "help", partial(self.perform, Action.GUIDE)),
            ("Statistics", "graph", partial(self.perform, Action.STATISTICS)),
            ("Poster", "camera", lambda: self._app.ask(PosterDialog(self.context))),
            ("Keys", "keys", partial(self.perform, Action.HELP)),
            ("Leave without saving", "undo", partial(self.saver.ask_to_abandon, self._to_menu)),
            ("Save and go to the menu", "menu", partial(self.leave, self._to_menu)),
            ("Save and quit", "close", self._app.quit),
        ]
        about = game.title, f"{play_time(game.played)} · {where}"
        self._app.ask(PauseMenu(self._app, about, entries))
