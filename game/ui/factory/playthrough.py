"""An open factory: its simulation thread, the view of it, and where it is saved."""

from collections.abc import Callable, Sequence
from functools import partial
from io import BytesIO
from pathlib import Path

import pygame

from game.campaign.games import referee_of
from game.catalog.kinds import use_packs
from game.render.renderer import Renderer
from game.render.scene.ghosts import Ghost
from game.render.target.window import Window
from game.render.view.camera import Camera
from game.shapes.codes import parse_shape, shape_code
from game.sim.runner import Runner
from game.sim.snapshot import Snapshot
from game.storage.saves.journal import Journal
from game.storage.saves.read_write import Marker, Save, Viewpoint
from game.storage.saves.rescue import Rescued, rescue
from game.storage.saves.save_file import SaveFile, Written
from game.storage.saves.shelf import save_name
from game.storage.settings import Settings
from game.ui.factory.asking import Asker
from game.ui.factory.opening import Opening
from game.ui.widgets.panel import Pixel
from game.world.area import Area
from game.world.commands import Command

HOME_VIEW = Area(-18, -10, 18, 10)
"""The home view holds the vortex and the nearest fields."""
THUMBNAIL_WIDTH = 320


class Playthrough:
    def __init__(self, opening: Opening, size: Pixel) -> None:
        self._simulation = simulation = opening.simulation
        use_packs(simulation.world.packs)
        self.name = opening.name
        self.file = SaveFile(opening.name, opening.path, opening.digest, opening.mode)
        self.journal = self.file.journal = Journal(opening.path, opening.digest, opening.journal)
        self.recovered = len(opening.journal.entries)
        """So many edits came from the journal, and were not in the save."""
        self.is_abandoned = False
        """The player has chosen to leave without saving."""
        simulation.listeners.append(self._note)
        self.saved_buildings = simulation.world.count
        """The factory had so many buildings when it was opened or last saved, which tells what a
        save costs."""
        self._first_revision = simulation.revision
        self.played, self.coached = opening.played, opening.coached
        self.chosen_goal, self.skipped_lessons = opening.chosen_goal, opening.skipped_lessons
        self._settings = Settings()
        self.seed, self.terrain = simulation.world.seed, simulation.world.terrain
        self.pinned = list(dict.fromkeys(map(parse_shape, opening.pinned)))
        self.standing = referee_of(simulation).standing()
        """This is the standing as the referee last gave it."""
        self.home = HOME_VIEW if self.terrain else simulation.world.layout().area().grown(3)
        self.camera = Camera(size)
        if at := opening.viewpoint:
            self.camera = Camera(size, at.x, at.y, at.zoom, at.floor)
        else:
            self.camera.fit(self.home)
        self.renderer = Renderer(self.terrain)
        self.snapshot: Snapshot | None = None
        self.gathers_in_step = False
        """Wait for each frame's snapshot, instead of drawing the last one meanwhile."""
        self._as_opened = (simulation.revision, opening.markers) if opening.is_copy else None
        self.runner = Runner(simulation)
        self.asker = Asker(self.runner)
        self.runner.start()

    @property
    def belt_speed(self) -> int:
        return self.standing.belt_speed

    @property
    def revision(self) -> int:
        return self.snapshot.still.revision if self.snapshot else self._first_revision

    @property
    def path(self) -> Path | None:
        return self.file.path

    @property
    def title(self) -> str:
        return save_name(self.path) if self.path else self.name

    def adopt(self, settings: Settings) -> None:
        if settings is not self._settings:
            options, threads = self.renderer.options, settings.simulation_threads
            options.scale, options.parallel = settings.render_scale, settings.parallel_rendering
            options.floor_above = settings.floor_above
            if threads != self._settings.simulation_threads:
                self.asker.ask(lambda simulation: simulation.use_threads(threads))
            self._settings = settings

    def exchange(self, wait: bool = False) -> Snapshot:
        wait |= self.gathers_in_step or self.snapshot is None
        self.snapshot = self.runner.exchange(self.renderer.view(self.camera), wait)
        assert self.snapshot
        return self.snapshot

    def draw(self, window: Window, ghosts: Sequence[Ghost] = ()) -> None:
        self.renderer.draw(window, self.camera, self.snapshot, ghosts)

    def picture(self) -> pygame.Surface:
        """Draw the world as it is on screen, without the panels."""
        return self.renderer.picture(self.camera, self.snapshot)

    def is_untouched_copy(self, markers: tuple[Marker, ...], waits: bool = True) -> bool:
        """Unless it `waits` for the simulation, it may miss an edit of the last frame."""
        if self.path or not self._as_opened:
            return False
        asked = self.asker.ask(lambda simulation: simulation.revision) if waits else None
        return (asked.wait() if asked else self.revision, markers) == self._as_opened

    def capture(self, markers: tuple[Marker, ...]) -> Callable[[], Save]:
        """Note how things stand. The slow part is returned, to run on another thread."""
        finish = self._capture(markers)
        return lambda: finish()[0]

    def saving(self, markers: tuple[Marker, ...], **how: bool) -> Callable[[], Written]:
        """Like `capture`, but the slow part also writes the file, `how` as `SaveFile` takes it."""
        finish = self._capture(markers)

        def write() -> Written:
            save, commands = finish()
            return self.file.write(save, commands=commands, **how)

        return write

    def abandon(self) -> None:
        """Take back the autosaves. It is slow, and counts even if the window closes meanwhile."""
        self.file.take_back_autosaves()
        self.is_abandoned = True

    def rescue(self, markers: tuple[Marker, ...]) -> Rescued:
        """A rescue draws nothing, since that may be what failed."""
        self.runner.stop()
        self.journal.close()
        return rescue(self._simulation, self.name, self._save_of(markers), self.file.mode_of_copies)

    def close(self) -> None:
        self.runner.stop()
        self._simulation.close()
        self._simulation.listeners.remove(self._note)
        self.journal.close(self.is_abandoned)

    def _note(self, command: Command) -> None:
        simulation = self._simulation
        self.journal.note_command(simulation.commands, simulation.tick, command)

    def _capture(self, markers: tuple[Marker, ...]) -> Callable[[], tuple[Save, int]]:
        picture, save_of, copying = self.picture(), self._save_of(markers), self.runner.copy()

        def finish() -> tuple[Save, int]:
            copy = copying.result()
            save = save_of(copy.state(), _thumbnail(picture))
            self.saved_buildings = save.state.layout.count
            return save, copy.commands

        return finish

    def _save_of(self, markers: tuple[Marker, ...]) -> Callable[..., Save]:
        camera, pinned = self.camera, tuple(map(shape_code, self.pinned))
        viewpoint = Viewpoint(camera.x, camera.y, camera.goal_zoom, camera.floor)
        return partial(
            Save,
            camera=viewpoint,
            markers=markers,
            played=self.played,
            pinned=pinned,
            coached=self.coached,
            chosen_goal=self.chosen_goal,
            skipped_lessons=self.skipped_lessons,
        )


def _thumbnail(picture: pygame.Surface) -> bytes:
    size = picture.get_rect().fit((0, 0, THUMBNAIL_WIDTH, THUMBNAIL_WIDTH)).size
    file = BytesIO()
    small = pygame.transform.smoothscale(picture, [max(side, 1) for side in size])
    pygame.image.save(small, file, "thumbnail.png")
    return file.getvalue()
