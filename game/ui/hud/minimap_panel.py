"""The minimap's panel, with the buttons under it."""

import math
import time
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
import pygame

from game.catalog.kind import MINE
from game.render.art import patterns
from game.render.art.files import GROUND
from game.render.minimap import CLOSEST_BELOW, Minimap
from game.render.target.window import Window
from game.render.view.camera import Camera
from game.sim.query.map_survey import MapSurvey
from game.sim.snapshot import Snapshot
from game.ui.framework.context import Context
from game.ui.framework.feature import Feature
from game.ui.hud.markers import Markers
from game.ui.input.keys import Action
from game.ui.widgets.panel import Anchor, Panel, Pixel
from game.ui.widgets.sheet import Act, Sheet, Tip
from game.ui.widgets.theme import COLOURS, Theme, Type, icon, rounded

WIDTH = Markers.WIDTH
MAP = (6, 6, WIDTH - 12, 144)
BUTTON = 30
SPARE = 0.25
"""The picture reaches this share of the map's size past each edge, so that panning reuses it."""
EDIT_DELAY = 0.5
"""Edits redraw the minimap no more often than this, in seconds."""
REFRESH_SECONDS = 10
_BUTTONS = (
    ("home", "Home", Action.HOME),
    ("marker", "Add a marker", Action.MARKER),
    ("search", "Find a field or a seam", Action.FIND),
    ("library", "Library", Action.LIBRARY),
    ("camera", "Screenshot", Action.SCREENSHOT),
    ("save", "Save", Action.SAVE),
)


class MinimapPicture(NamedTuple):
    camera: Camera
    image: pygame.Surface


class MinimapPanel(Panel[bool], Feature):
    anchor = Anchor.TOP_RIGHT

    def __init__(
        self, context: Context, markers: Markers, fly_to: Callable[[float, float], None], pause: Act
    ) -> None:
        self._app, self._markers, self._fly_to = context.app, markers, fly_to
        self._game = game = context.game
        self._buttons: list[tuple[str, Tip, Act]] = [
            (glyph, Tip(title, action=action), partial(context.perform, action))
            for glyph, title, action in _BUTTONS
        ]
        self._buttons.append(("menu", Tip("Menu", action=Action.BACK), pause))
        self._minimap = Minimap(game.terrain)
        self._about: object = None
        self._picture: MinimapPicture | None = None
        self._is_busy = False
        self._revision, self._revised_at = 0, 0.0
        self._age = 0.0
        self._map = pygame.Rect()

    def place_at(self, pixel: Pixel) -> tuple[float, float]:
        """Find the point of the world that a pixel of the window shows on the minimap."""
        camera, picture = self._game.camera, self._picture
        zoom = picture.camera.zoom if picture else math.inf
        dx, dy = pixel[0] - self._map.centerx, pixel[1] - self._map.centery
        return camera.x + dx / zoom, camera.y + dy / zoom

    def shows(self) -> bool:
        return True

    def paint(self, theme: Theme, shown: bool) -> Sheet:
        below = MAP[1] + MAP[3] + 4
        sheet = Sheet(theme, WIDTH, below + BUTTON + 4)
        sheet.spot(MAP, "Minimap", self._clicked)
        pitch = MAP[2] / len(self._buttons)
        for place, (glyph, tip, act) in enumerate(self._buttons):
            sheet.icon_button((MAP[0] + place * pitch, below, pitch, BUTTON), glyph, act, tip)
        return sheet

    def draw_live(self, window: Window, theme: Theme) -> None:
        assert self.sheet
        self._map = self.sheet.rect(MAP).move(self.rect.topleft)
        picture, camera = self._latest_picture(theme), self._game.camera
        window.set_clip(self._map)
        if picture:
            self._draw_map(window, theme, picture)
        where = theme.lettering(f"{camera.x // 1:.0f}, {camera.y // 1:.0f}", Type.SMALL, "quiet")
        plate = where.get_rect(bottomleft=self._map.bottomleft).inflate(theme.px(8), 0)
        window.fill(COLOURS["panel"], plate.move(theme.px(4), 0))
        window.blit(where, plate.move(theme.px(8), 0))
        window.set_clip(None)

    def _clicked(self) -> None:
        if self._app.mouse:
            self._fly_to(*self.place_at(self._app.mouse))

    def _draw_map(self, window: Window, theme: Theme, picture: MinimapPicture) -> None:
        camera, zoom, within = self._game.camera, picture.camera.zoom, self._map

        def pixel_of(x: float, y: float) -> pygame.Vector2:
            return pygame.Vector2(x - camera.x, y - camera.y) * zoom + within.center

        corner = pixel_of(*picture.camera.to_world((0, 0)))
        covered = pygame.FRect(corner, picture.image.size)
        if not covered.contains(within):
            window.fill(GROUND, within)
        if covered.colliderect(within):
            window.blit(picture.image, corner)
        seen = pygame.FRect((0, 0), pygame.Vector2(camera.size) * zoom / camera.zoom)
        seen.center = within.center
        line, frame = max(1, theme.px(0.8)), pygame.Rect(seen.clip(within))
        window.outline(COLOURS["well"], frame.inflate(2 * line, 2 * line), 3 * line)
        window.outline(COLOURS["text"], frame, line)
        if (snapshot := self._game.snapshot) and len(snapshot.trains) and camera.floor != MINE:
            xs, ys = snapshot.trains["x"] - camera.x, snapshot.trains["y"] - camera.y
            dots = np.stack([xs, ys], -1) * zoom
            dots = dots[(abs(dots) < np.array(within.size) / 2).all(1)] + within.center
            dot = rounded((theme.px(6), theme.px(6)), theme.px(3), "white", "well")
            window.fblits([(dot, at) for at in (dots - theme.px(3)).tolist()])
        pin = icon("marker", theme.px(14), "caution")
        for marker in self._markers.in_sight:
            if within.collidepoint(at := pixel_of(marker.x + 0.5, marker.y + 0.5)):
                window.blit(pin, pin.get_rect(midbottom=at))
        # Off the map, home keeps to the rim to show the way back.
        home, rim = self._game.home, within.inflate(-theme.px(18), -theme.px(18))
        at = pixel_of((home.left + home.right) / 2, (home.top + home.bottom) / 2) - within.center
        if (beyond := max(abs(at.x) / rim.width, abs(at.y) / rim.height) * 2) > 1:
            house = icon("home", theme.px(14), "accent")
            window.blit(house, house.get_rect(center=at / beyond + within.center))

    def _latest_picture(self, theme: Theme) -> MinimapPicture | None:
        camera, (width, height) = self._game.camera, self._map.size
        # The view takes up between a fifth and two fifths of the map, unless that is very close.
        share = 0.4 * min(width / camera.size[0], height / camera.size[1])
        zoom = 2.0 ** math.floor(math.log2(min(camera.zoom * share, 2 * theme.scale)))
        if camera.floor == MINE:
            zoom = min(zoom, CLOSEST_BELOW * theme.scale)
        pitch = height * SPARE / zoom
        size = round(width * (1 + 2 * SPARE)), round(height * (1 + 2 * SPARE))
        aim = size, round(camera.x / pitch) * pitch, round(camera.y / pitch) * pitch, zoom
        floor = min(camera.floor, 0)
        if self._revision != self._game.revision and time.monotonic() > self._revised_at:
            self._revision, self._revised_at = self._game.revision, time.monotonic() + EDIT_DELAY
        # Colours and jams change without any edit, but not in a pause, when the window should rest.
        if self._game.runner.speed:
            self._age = self._game.played // REFRESH_SECONDS
        about = aim, floor, self._revision, self._age, patterns.shown
        if not self._is_busy and about != self._about:
            self._about, self._is_busy, at = about, True, Camera(*aim, floor)
            self._go_on(at, self._minimap.survey(at), None)
        return self._picture

    def _go_on(self, at: Camera, survey: MapSurvey, surveyed: Snapshot | None) -> None:
        """A picture takes longer than a frame, so neither the window nor the world waits for it."""
        if surveyed:
            self._app.paint_aside(
                lambda: MinimapPicture(at, self._minimap.image(at, surveyed)), self._drawn
            )
        else:
            self._app.is_still = False  # a window at rest would draw the survey out for seconds
            self._game.asker.ask(survey.proceed, partial(self._go_on, at, survey))

    def _drawn(self, picture: MinimapPicture) -> None:
        self._picture, self._is_busy = picture, False
