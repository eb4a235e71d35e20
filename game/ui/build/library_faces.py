"""What the library shows of each blueprint, found out in the background."""

from contextlib import suppress
from functools import cache, partial
from statistics import multimode
from typing import NamedTuple

import pygame

from game.errors import InputError
from game.planning.starter.design import Design
from game.render.photo import photograph, picture_in, png_of
from game.render.view.camera import Camera
from game.sim.simulation import Simulation
from game.storage.library import Library, LibraryEntry
from game.storage.shapez2.importing import FROM_PACK
from game.ui.build.library_items import Item
from game.ui.build.module_rates import port_lines
from game.ui.shell.app import App
from game.world.layout import Layout
from game.world.rig import rig_for

PICTURE = (432, 264)
_TILE_PIXELS, _MOST_ENLARGED = 16, 5
_RUNNING_TICKS = 60 * 20
_MOST_RUN = 5000
"""A blueprint of no more buildings is run for a while first, so that its belts carry shapes."""


class BlueprintPreview(NamedTuple):
    buildings: int = 0
    problem: str = ""
    picture: pygame.Surface | None = None
    ports: tuple[str, ...] = ()
    """A module has a line for each, with what the rig measured there."""


class Faces:
    def __init__(self, app: App, library: Library, belt_speed: int) -> None:
        self._app, self._library, self._belt_speed = app, library, belt_speed
        self._known: dict[Item, BlueprintPreview] = {}
        self._is_busy = False

    def of(self, entries: list[Item]) -> tuple[BlueprintPreview | None, ...]:
        """The answer is None until it is known. One face is fetched at a time, so a save never
        waits for a page."""
        missing = next((entry for entry in entries if entry not in self._known), None)
        if missing and not self._is_busy:
            self._is_busy, learn = True, partial(self._learn, missing)
            work = partial(self._face, missing)
            self._app.in_background(
                work, learn, lambda cause: learn(BlueprintPreview(problem=cause))
            )
        return tuple(map(self._known.get, entries))

    def _learn(self, entry: Item, face: BlueprintPreview) -> None:
        self._known[entry], self._is_busy = face, False

    def _face(self, entry: Item) -> BlueprintPreview:
        if isinstance(entry, Design):
            return _design_face(entry)
        if entry.problem:
            return BlueprintPreview(problem=entry.problem)
        face = self._pictured(entry)
        with suppress(InputError):
            return face._replace(
                ports=port_lines(self._library.load(entry).layout, self._belt_speed)
            )
        return face

    def _pictured(self, entry: LibraryEntry) -> BlueprintPreview:
        if kept := picture_in(entry.thumbnail_png):
            return BlueprintPreview(entry.buildings, "", kept)
        with suppress(InputError):  # its buildings overlap, and a paste will say so
            layout, skipped = self._library.load(entry)
            picture = _picture(layout)
            if not any(FROM_PACK in name for name in skipped):  # another factory may draw it whole
                self._library.set_thumbnail(entry, png_of(picture))
            return BlueprintPreview(entry.buildings, "", picture)
        return BlueprintPreview(entry.buildings)


@cache
def _design_face(design: Design) -> BlueprintPreview:
    return BlueprintPreview(design.layout.count, "", _picture(design.layout))


def _picture(layout: Layout) -> pygame.Surface:
    """The layout is seen from the floor that has the most buildings."""
    area, floor = layout.area(), min(multimode(layout.rows["floor"].tolist()), default=0)
    # Drawn larger and shrunk, a wide blueprint shows its buildings and not the far view's blocks.
    wanted = _TILE_PIXELS * max(area.width / PICTURE[0], area.height / PICTURE[1])
    scale = min(int(wanted) + 1, _MOST_ENLARGED)
    camera = Camera((PICTURE[0] * scale, PICTURE[1] * scale), floor=floor)
    camera.fit(area)
    simulation = Simulation.on_rig(layout, rig_for(layout), threads=1)
    try:
        simulation.advance(_RUNNING_TICKS if len(layout) <= _MOST_RUN else 0)
        return pygame.transform.smoothscale(photograph(simulation, camera), PICTURE)
    finally:
        simulation.close()
