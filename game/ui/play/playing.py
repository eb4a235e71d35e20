"""The screen on which the game is played."""

from concurrent.futures import Future
from functools import partial
from pathlib import Path

import pygame

from game.errors import InputError, naming
from game.planning.lines import BELT
from game.planning.toolset import kind_named
from game.sim.snapshot import Detail, Snapshot
from game.storage.saves.read_write import is_save, read_save
from game.storage.saves.rescue import Rescued
from game.storage.shapez2.importing import Imported, read_blueprint
from game.ui.build.builder import Builder
from game.ui.build.clipboard import Clipboard
from game.ui.build.key_guide import EveryKey, KeyGuide
from game.ui.build.library_panel import LibraryPanel
from game.ui.build.marks import Marks
from game.ui.build.mouse import Mouse
from game.ui.build.toolbar import Toolbar, Variants
from game.ui.editors.editors import Editors
from game.ui.factory.edits import EditKind
from game.ui.factory.opening import Opening, resume
from game.ui.factory.playthrough import Playthrough
from game.ui.goals.goals import Goals
from game.ui.guide.guide import Guide
from game.ui.hud.advice import report, skipped_message
from game.ui.hud.gauges import Deliveries, Floors, Note, Notice, Words
from game.ui.hud.markers import Markers
from game.ui.hud.minimap_panel import MinimapPanel
from game.ui.hud.sound_cues import Noises
from game.ui.hud.steering import STEERING, Steering
from game.ui.input.keys import SLOT_KEYS, Action, action_of, key_of
from game.ui.inspect.debug import OVERLAYS, Debug
from game.ui.inspect.graphs import Graphs
from game.ui.inspect.insight import Insight
from game.ui.menus.pause import PauseMenu
from game.ui.menus.save_cards import play_time
from game.ui.play.saving import Saver
from game.ui.shell import sound
from game.ui.shell.app import App, Screen
from game.ui.trains.controls import TrainControls
from game.ui.widgets.dialogs import Message
from game.ui.widgets.panel import Board, Pixel
from game.ui.widgets.sheet import Act, Tip
from game.ui.words.goals import lock_words
from game.world.commands import Outcome
from game.world.layout import Building

_MOUSE_EVENTS = (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP)
_HANDS_FREE = Words("The drag goes on. Click where it should end.", "accent")


class Playing(Screen):
    def __init__(self, app: App, opening: Opening, to_menu: Act) -> None:
        self._app, self._to_menu = app, to_menu
        self.game = game = Playthrough(opening, app.window.size)
        self.builder = builder = Builder(game.runner)
        self.steering = Steering(game.camera)
        self.deliveries = Deliveries(game.runner, game.pinned, self.open_statistics)
        self.notice = Notice()
        self.toolbar = Toolbar(builder, game.standing, self._refuse_locked)
        self.insight: Insight = Insight(app, game, builder, self.notice, lambda: self.board)
        self.floors, self.guide = Floors(game.camera), KeyGuide(builder, self.insight.hints)
        self.clipboard = Clipboard(app, builder, self.notice)
        self.markers = Markers(app, opening.markers, self._fly_to)
        self.marks, self.debug = Marks(game.camera, builder), Debug(game)
        self._noises, self._editors = Noises(), Editors(app, game, builder, self.notice)
        self.saver = Saver(app, game, self.markers, self.notice)
        self.chart = MinimapPanel(game, self.markers, self._buttons(), self._fly_to_minimap)
        self.goals = goals = Goals(app, game, self.toolbar, self._fly_to, self.open_guide)
        self.railway: TrainControls = TrainControls(
            app, game, self.notice, lambda: self.board, self._fly_to
        )
        self.overload = Note(self.insight.overload_warning)
        self.drag_note = Note(lambda: _HANDS_FREE if self._mouse.is_hands_free else None)
        self.board = Board(
            [
                *self.insight.fixed_panels,
                goals.panel,
                *(self.deliveries, self.debug, self.guide, self.chart, self.markers, self.floors),
                *(
                    self.toolbar,
                    Variants(self.toolbar, lambda: app.mouse),
                    goals.fanfare,
                    goals.coach,
                ),
                *(self.overload, self.drag_note, self.notice, self.railway.panel),
                *self.insight.floating_panels,
            ]
        )
        self._mouse = Mouse(game.camera, self.steering, builder, self.board, self._click)
        self._clicked: Future[Building | None] | None = None
        if opening.skipped:
            app.ask(skipped_message(opening.skipped))

    def handle(self, event: pygame.Event) -> None:
        if event.type in (pygame.KEYDOWN, pygame.KEYUP):
            self._mouse.note_modifiers(event.mod)
        if event.type in _MOUSE_EVENTS:
            self._mouse.handle(event)
        elif event.type == pygame.MOUSEWHEEL:
            self.steering.wheel(event.precise_y, self._app.mouse)
        elif event.type == pygame.KEYDOWN:
            self._press(event)
        elif event.type == pygame.KEYUP:
            self.steering.held.pop(event.scancode, None)

    def draw(self, window: pygame.Surface, seconds: float) -> None:
        app, game = self._app, self.game
        game.camera.resize(window.size)
        self.steering.advance(seconds)
        game.runner.speed = 0.0 if app.dialog and app.dialog.pauses else self.insight.pace.speed
        game.adopt(app.settings)
        self.saver.advance(seconds)
        game.renderer.options.lower_floors = self.floors.shows_lower
        snapshot = self.railway.follow(game.exchange(), seconds)
        self._follow(snapshot, seconds)
        ghosts = [*self.debug.ghosts(snapshot), *self.insight.ghosts(snapshot)]
        game.draw(window, [*ghosts, *self.marks.ghosts(snapshot.still.area)])
        self.railway.draw(window, snapshot)
        self.insight.draw(window)
        self.goals.coach.point(window, app.theme)
        self.marks.draw(window, app.theme, self.markers.all)
        self.debug.draw(window, app.theme, snapshot)

    def draw_over(self, window: pygame.Surface) -> None:
        if mouse := self._mouse_on_map():
            self.marks.explain(window, self._app.theme, mouse, self._mouse.is_near)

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

        app.wait_for("Opening…", check, go_on, complain)

    def release(self) -> None:
        self.steering.release()
        self._mouse.release()

    def leave(self, then: Act) -> None:
        self.saver.save_and_leave(then)

    def rescue(self) -> Rescued:
        return self.game.rescue(self.markers.all)

    def close(self) -> None:
        self.insight.close()
        self.game.close()

    def open_guide(self, kind: str = "") -> None:
        """On a kind's page, or else on that of the building in hand or under the mouse."""
        at_hand = self.builder.tool or self.builder.hovered
        kind = kind or (at_hand.kind if at_hand else "")
        self._app.ask(Guide(self.game.belt_speed, kind, self.builder.locked))

    def open_statistics(self) -> None:
        self._app.ask(Graphs(self.game.runner, self.deliveries))

    def _mouse_on_map(self) -> Pixel | None:
        """Where the mouse is, unless a panel has it. A drag carries on under the panels."""
        mouse = self._app.mouse
        if not mouse or self._app.dialog:
            return None
        return mouse if self.builder.is_dragging or not self.board.covers(mouse) else None

    def _follow(self, snapshot: Snapshot, seconds: float) -> None:
        """Keep up with the camera and the simulation."""
        mouse, builder = self._mouse_on_map(), self.builder
        self._mouse.is_near = snapshot.view.detail != Detail.FAR
        if mouse:
            self._mouse.point(mouse)
        can_aim = self._mouse.is_near or builder.builds_from_afar
        # What streams past under an idle mouse was not pointed at.
        can_aim &= bool(builder.hand) or not self.game.camera.is_riding
        builder.update(snapshot.still.revision, bool(mouse) and can_aim)
        self.guide.makes_way = self.railway.timetable.depot is not None
        self.insight.follow(snapshot, seconds, mouse)
        self.goals.follow(seconds)
        self.floors.is_locked = BELT.lift in builder.locked
        self.marks.advance(seconds)
        self.notice.age(seconds)
        self._noises.follow(snapshot)
        self._editors.follow()
        self.deliveries.advance(seconds)
        for outcome, deed in builder.edits.outcomes():
            self._answer(outcome, deed)
        if self._clicked and self._clicked.done():
            building, self._clicked = self._clicked.result(), None
            if building and not self.railway.open(building):
                self._editors.open(building)

    def _answer(self, outcome: Outcome, deed: EditKind) -> None:
        self.marks.answer(outcome)
        self._noises.answer(outcome)
        if words := report(outcome, deed):
            self.notice.post(words)
        if deed == EditKind.BUILD and self.railway.open_new(outcome.placed):
            self.builder.drop()
        elif deed == EditKind.BUILD and not outcome.placed.rows["setting"].any():
            self._editors.open_new(outcome.placed)

    def _press(self, event: pygame.Event) -> None:
        key, action = key_of(event), action_of(event)
        if key in SLOT_KEYS:
            self.toolbar.choose(SLOT_KEYS.index(key))
        elif action in STEERING:
            self.steering.held[event.scancode] = action
        elif action and not event.mod & pygame.KMOD_ALT:
            self._acts(-1 if event.mod & pygame.KMOD_SHIFT else 1)[action]()

    def _acts(self, way: int) -> dict[Action, Act]:
        builder, floor = self.builder, self.game.camera.floor
        return {
            Action.FLOOR_DOWN: partial(self._change_floor, floor - 1),
            Action.FLOOR_UP: partial(self._change_floor, floor + 1),
            Action.LOWER_FLOORS: self.floors.toggle_lower,
            Action.HOME: self._fly_home,
            Action.ROTATE: partial(builder.rotate, way),
            Action.MIRROR: builder.mirror,
            Action.VARIANT: partial(self._vary, way),
            Action.SHELF: partial(self.toolbar.turn, way),
            Action.PIPETTE: builder.pick,
            Action.CONNECTED: builder.select_connected,
            Action.DELETE: self._delete,
            Action.EMPTY: builder.empty,
            Action.SELECT_ALL: builder.select_all,
            Action.COPY: self.clipboard.copy,
            Action.CUT: partial(self.clipboard.copy, cutting=True),
            Action.PASTE: self.clipboard.paste,
            Action.UNDO: partial(builder.retrace, -way),
            Action.REDO: partial(builder.retrace, 1),
            Action.LIBRARY: self._open_library,
            Action.GOAL_HINT: self.goals.explain_current,
            Action.MARKER: partial(self._add_marker, self._app.mouse),
            Action.BACK: self._back,
            Action.SAVE: self.saver.save,
            Action.SCREENSHOT: self.saver.screenshot,
            Action.HELP: lambda: self._app.ask(EveryKey()),
            Action.GUIDE: self.open_guide,
            Action.STATISTICS: self.open_statistics,
            **{overlay: partial(self.debug.toggle, overlay) for overlay in OVERLAYS},
            **self.insight.acts(),
        }

    def _buttons(self) -> list[tuple[str, Tip, Act]]:
        return [
            ("home", Tip("Home", action=Action.HOME), self._fly_home),
            ("marker", Tip("Add a marker", action=Action.MARKER), self._add_marker),
            ("library", Tip("Library", action=Action.LIBRARY), self._open_library),
            ("camera", Tip("Screenshot", action=Action.SCREENSHOT), self.saver.screenshot),
            ("save", Tip("Save", action=Action.SAVE), self.saver.save),
            ("menu", Tip("Menu", action=Action.BACK), self._pause),
        ]

    def _open_library(self) -> None:
        try:
            library = LibraryPanel(self._app, self.clipboard, self.builder.selection)
        except InputError as error:
            self._app.ask(Message("The library is out of reach", str(error)))
        else:
            self._app.ask(library)
            library.offer_to_store()

    def _change_floor(self, floor: int) -> None:
        """The upper floors come with the lifts, so that a slip of the hand loses no newcomer."""
        builder = self.builder
        lift = (builder.line or BELT).lift
        if not lift and floor != self.game.camera.floor:
            self.notice.warn("Rails stay on one floor.")
            return
        if lift in builder.locked and floor != self.game.camera.floor:
            self._refuse_locked(lift, "Changing floor")
            return
        self.floors.go_to(floor)
        self.builder.point_at(self.builder.cell, self.game.camera.floor)

    def _refuse_locked(self, kind: str, what: str = "") -> None:
        self.notice.warn(f"{what or kind_named(kind).title} is locked. {lock_words(kind)}")
        sound.play(sound.Cue.REFUSE)

    def _vary(self, way: int) -> None:
        if self.builder.box or self.builder.route:
            self.builder.vary_drag()
        else:
            self.toolbar.cycle(way)

    def _delete(self) -> None:
        self.builder.delete()
        if route := self.builder.route:  # the anchor that went may have been a lift
            self._change_floor(route.legs[-1].floor)

    def _click(self) -> None:
        self.builder.selector.clear()
        if self._app.mouse and not self.railway.click(self._app.mouse) and self._mouse.is_near:
            self._clicked = self.builder.building_here()

    def _back(self) -> None:
        builder = self.builder
        if builder.is_dragging:
            builder.end_drags()
        elif builder.hand or builder.selection:
            builder.put_away()
        elif not (self.railway.dismiss() or self.insight.dismiss() or self.goals.fanfare.dismiss()):
            self._pause()

    def _pause(self) -> None:
        game = self.game
        where = f"seed {game.seed}" if game.terrain else "on the test rig"
        entries: list[tuple[str, str, Act]] = [
            ("Save", "save", self.saver.save),
            ("Guide", "help", self.open_guide),
            ("Statistics", "graph", self.open_statistics),
            ("Keys", "keys", lambda: self._app.ask(EveryKey())),
            ("Leave without saving", "undo", partial(self.saver.ask_to_abandon, self._to_menu)),
            ("Save and go to the menu", "menu", partial(self.leave, self._to_menu)),
            ("Save and quit", "close", self._app.quit),
        ]
        about = game.title, f"{play_time(game.played)} · {where}"
        self._app.ask(PauseMenu(self._app, about, entries))

    def _add_marker(self, at: Pixel | None = None) -> None:
        """In the middle of the window, unless a pixel of the map is given."""
        if at is None or self.board.covers(at):
            at = self._app.window.get_rect().center
        self.markers.add(self.game.camera.tile_at(at))

    def _set_off(self) -> None:
        """A path or a move comes along on a flight. Any other drag would sweep across the map."""
        self.steering.release()
        if not self.builder.can_travel:
            self._mouse.release()

    def _fly_to(self, x: float, y: float) -> None:
        self._set_off()
        self.game.camera.glide_to(x, y)

    def _fly_to_minimap(self) -> None:
        if self._app.mouse:
            self._fly_to(*self.chart.place_at(self._app.mouse))

    def _fly_home(self) -> None:
        self._set_off()
        self.game.camera.fit(self.game.home, glide=True)
