"""What is drawn on the map to explain it: segments, nets, troubled connectors and first causes."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pygame

from game.catalog.kind import BLOCK, STEPS, Carries, Connector, Role, turned
from game.kernels import Ints
from game.planning.toolset import kind_named
from game.render.scene.ghosts import Ghost
from game.render.target.window import Window
from game.render.view.camera import Point
from game.sim.query.diagnosis.findings import Inspection
from game.sim.snapshot import Detail, Stall
from game.ui.factory.asking import Question
from game.ui.framework.context import Context
from game.ui.framework.feature import Feature, Frame
from game.ui.framework.tags import in_a_row
from game.ui.hud.floors import FLOOR_NAMES
from game.ui.inspect.probe import Probe
from game.ui.widgets.panel import Pixel
from game.ui.widgets.sheet import LINE, PAD, Sheet
from game.ui.widgets.theme import COLOURS, Theme, Type, icon, rgb, rounded
from game.ui.words.figures import has_room_to_spare, trouble_colour
from game.world.area import Area
from game.world.blocks import block_of
from game.world.layout import Building, Layout

SPOTLIGHT_SECONDS = 12
LEAST_ZOOM = 40
"""The camera comes at least this near to what it flies to, in design units a tile."""
_MOST_LINES = 2000
_MOST_CROSSES = 400
_PULSE_SECONDS = 1.2


@dataclass
class Spotlight:
    inspection: Inspection
    revision: int
    """The spotlight goes out at the next edit, which may have put things right."""
    age: float = 0.0


class Signs(Feature):
    def __init__(self, context: Context, probe: Probe) -> None:
        self.spotlight: Spotlight | None = None
        self.dead_ends: list[Point] = []
        """At each of these points, a belt that points the wrong way meets what does not take it."""
        self._app, self._game, self._camera = context.app, context.game, context.game.camera
        self._probe = probe
        self._dead_ends = Question[list[Point]](context.game.asker)
        self._left_at: Pixel | None = None

    @property
    def mouse_was_left(self) -> bool:
        """A mouse that has not moved since a flight points at nothing that the player chose."""
        return self._left_at is not None

    def fly_to(self, inspection: Inspection) -> None:
        self._app.screen.release()
        self._left_at = self._app.mouse
        camera, area = self._camera, Layout.of([inspection.building]).area()
        ports = troubled_ports(inspection)
        camera.floor = inspection.building.floor + (ports[0].tile[2] if ports else 0)
        least = self._app.theme.px(LEAST_ZOOM)
        if kind_named(inspection.building.kind).arms:
            zoom = min(max(camera.goal_zoom, least / 8), least / 3)
        else:
            zoom = max(camera.goal_zoom, least)
        camera.glide_to((area.left + area.right) / 2, (area.top + area.bottom) / 2, zoom)
        self.spotlight = Spotlight(inspection, self._game.revision)

    def dismiss(self) -> bool:
        was_lit, self.spotlight = self.spotlight is not None, None
        return was_lit

    def advance(self, seconds: float) -> None:
        if self.spotlight:
            self.spotlight.age += seconds

    def follow(self, frame: Frame) -> None:
        area, revision = frame.snapshot.still.area, frame.snapshot.still.revision
        floor, light = self._camera.floor, self.spotlight
        if self._app.mouse != self._left_at or not light:
            self._left_at = None
        if light and (light.age > SPOTLIGHT_SECONDS or light.revision != revision):
            self.spotlight = None
        if frame.snapshot.view.detail != Detail.FAR:
            found = self._dead_ends.ask(
                (area, floor, revision),
                lambda sim: _dead_ends(sim.wrong_ways(area, floor), area, floor),
            )
            self.dead_ends = found or []
        else:
            self.dead_ends = []
            self._dead_ends.forget()

    def ghosts(self, frame: Frame) -> Iterator[Ghost]:
        if light := self.spotlight:
            colour = rgb(trouble_colour(light.inspection))
            yield Ghost(Layout.of([light.inspection.building]), colour, 0.45, wash=0.6)

    def draw(self, window: Window, frame: Frame) -> None:
        theme, reading = frame.theme, self._probe.reading
        runs = [(run.here, run.anywhere) for run in reading.runs] if reading else []
        for here, anywhere in [*runs, *reading.nets] if reading else ():
            self._draw_lines(window, anywhere, "edge", theme.px(2))
            self._draw_lines(window, here, "text", theme.px(2))
        cross = _roundel(self._size(theme, 0.42), "close", "danger")
        spots = (cross.get_rect(center=self._camera.to_screen(at)) for at in self.dead_ends)
        window.fblits([(cross, spot) for spot in spots])
        if reading and not has_room_to_spare(reading.inspection):
            self._draw_ports(window, theme, reading.inspection)
        if self.spotlight:
            self._draw_spotlight(window, frame, self.spotlight)

    def _size(self, theme: Theme, tiles: float) -> int:
        """Sizes come in few steps, so that a zoom finds its pictures already made."""
        return round(min(max(self._camera.zoom, theme.px(32)), theme.px(56)) * tiles / 2) * 2

    def _draw_lines(self, window: Window, lines: Ints, colour: str, width: int) -> None:
        camera, (across, down) = self._camera, window.size
        pixels = (lines - [camera.x, camera.y] * 2) * camera.zoom + [across / 2, down / 2] * 2
        pixels = np.rint(pixels + np.array([-1, -1, 1, 1]) * width / 2).clip(0, window.size * 2)
        pixels[:, 2:] -= pixels[:, :2]
        ink = pygame.Color(COLOURS[colour])
        for rect in pixels[pixels[:, 2:].all(axis=1)][:_MOST_LINES].tolist():
            window.fill(ink, rect)

    def _draw_ports(self, window: Window, theme: Theme, inspection: Inspection) -> None:
        building, size = inspection.building, self._size(theme, 0.55)
        for port in troubled_ports(inspection):
            heading = (port.side + building.rotation + 2 * (port.role != Role.OUT)) % 4
            image = _roundel(size, "arrow", trouble_colour(inspection), heading)
            spot = image.get_rect(center=self._camera.to_screen(edge_of(building, port)))
            window.blit(image, spot)
            if (floor := building.floor + port.tile[2]) != self._camera.floor:
                tag = _tag(theme, FLOOR_NAMES[floor], trouble_colour(inspection))
                window.blit(tag, tag.get_rect(midbottom=spot.midtop))

    def _draw_spotlight(self, window: Window, frame: Frame, light: Spotlight) -> None:
        camera, inspection, theme = self._camera, light.inspection, frame.theme
        area = Layout.of([inspection.building]).area()
        if not area.meets(camera.area()):
            return
        size = area.width * camera.zoom, area.height * camera.zoom
        rect = pygame.FRect(camera.to_screen(area[:2]), size).inflate(theme.px(6), theme.px(6))
        ink, radius = COLOURS[trouble_colour(inspection)], round(camera.zoom / 6)
        window.outline(ink, rect, theme.px(3), radius)
        pulse = light.age / _PULSE_SECONDS % 1
        growth = theme.px(32) * math.sin(pulse * math.pi / 2)
        if width := round(theme.px(3) * (1 - pulse)):
            window.outline(ink, rect.inflate(growth, growth), width, radius * 2)
        self._draw_ports(window, theme, inspection)
        title = kind_named(inspection.building.kind).title
        callout = _callout(theme, title, inspection.reason, trouble_colour(inspection))
        below = callout.get_rect(midtop=(rect.centerx, rect.bottom + theme.px(22)))
        window.blit(callout, frame.tags.insist(*in_a_row(below, (0, 1), 2)))


def troubled_ports(inspection: Inspection) -> list[Connector]:
    """Find the belt connector that holds a building up, or else the paint connectors that may."""
    if inspection.port:
        return [inspection.port]
    roles = {
        Stall.NO_PAINT: (Role.IN, Role.BOTH),
        Stall.BLOCKED: (Role.OUT,),
        Stall.OTHER_COLOUR: (Role.OUT,),
    }.get(inspection.stall, ())
    ports = kind_named(inspection.building.kind).connectors
    return [port for port in ports if port.carries == Carries.PAINT and port.role in roles]


def edge_of(building: Building, port: Connector) -> Point:
    """Give the middle of the edge that a connector lies on."""
    x, y, _ = turned(port.tile, building.rotation)
    dx, dy = STEPS[(port.side + building.rotation) % 4]
    if port.carries in (Carries.TRUNK, Carries.MAIN):
        x, y = block_of(building.x, building.y)
        return (x + (1 + dx) / 2) * BLOCK, (y + (1 + dy) / 2) * BLOCK
    return building.x + x + (1 + dx) / 2, building.y + y + (1 + dy) / 2


def _dead_ends(belts: Layout, area: Area, floor: int) -> list[Point]:
    rows = belts.rows
    apart = np.hypot(rows["x"] - area.left - area.width / 2, rows["y"] - area.top - area.height / 2)
    return [
        edge_of(belt, port)
        for belt in belts.where(apart.argsort()[:_MOST_CROSSES])
        for port in kind_named(belt.kind).connectors
        if (port.carries, port.role) == (Carries.SHAPES, Role.OUT)
        and belt.floor + port.tile[2] == floor
    ]


@lru_cache(maxsize=64)
def _roundel(size: int, glyph: str, colour: str, quarters: int = 0) -> pygame.Surface:
    image = rounded((size, size), size // 2, colour, "well").copy()
    mark = pygame.transform.rotate(icon(glyph, size * 3 // 8 * 2, "well"), -90 * quarters)
    image.blit(mark, mark.get_rect(center=image.get_rect().center))
    return image


@lru_cache(maxsize=8)
def _tag(theme: Theme, words: str, colour: str) -> pygame.Surface:
    sheet = Sheet(theme, theme.width(words, Type.CAPTION) + 14, 20, "panel", colour)
    sheet.text(words, (sheet.width / 2, 10), Type.CAPTION, colour, 0.5)
    return sheet.image


@lru_cache(maxsize=4)
def _callout(theme: Theme, title: str, reason: str, colour: str) -> pygame.Surface:
    lines = theme.wrapped(reason, Type.BODY, 250) if reason else []
    widths = [theme.width(title, Type.STRONG) + 24, *(theme.width(t, Type.BODY) for t in lines)]
    sheet = Sheet(theme, max(widths) + 2 * PAD, 36 + len(lines) * LINE, "panel", colour)
    sheet.icon("warning", (PAD + 8, 18), 16, colour)
    sheet.text(title, (PAD + 24, 18), Type.STRONG, colour)
    sheet.lines(lines, (PAD, 18 + LINE), colour="text")
    return sheet.image
