"""Draws on the map where a train is going, and the names of its stops."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

import pygame

from game.render.target.window import Window
from game.render.view.camera import Camera, Point
from game.sim.trains.inspection import TrainReport
from game.ui.framework.feature import Frame
from game.ui.trains.timetable import Call
from game.ui.widgets.sheet import Sheet
from game.ui.widgets.theme import COLOURS, Theme, Type, rounded
from game.world.layout import Layout

_PITCH = 10
"""The route's dots are at least so many design units apart."""
_LEGIBLE_ZOOM = 22
"""From here in, the name on a platform can be read."""
_MOST_DOTS = 2000
_MOST_TAGS = 60


def draw_route(
    window: Window,
    frame: Frame,
    camera: Camera,
    report: TrainReport,
    train: Point,
    calls: Sequence[Call],
) -> None:
    theme = frame.theme
    size = theme.px(7 if camera.zoom >= theme.px(16) else 5)
    dot, clear = rounded((size, size), size // 2, "accent"), report.schedule.wagons / 2 + 1.2
    dots = zip(range(_MOST_DOTS), route_dots(report.route, train, camera, theme), strict=False)
    window.fblits(
        (dot, dot.get_rect(center=camera.to_screen(at)))
        for _, at in dots
        if abs(at[0] - train[0]) + abs(at[1] - train[1]) > clear
    )
    if clear * camera.zoom < theme.px(24) and _is_seen(camera, train):
        ring = camera.to_screen(train), theme.px(11), theme.px(2)
        window.circle(COLOURS["accent"], *ring)
    if camera.zoom < theme.px(_LEGIBLE_ZOOM):
        _offer_tags(frame, camera, calls)


def _offer_tags(frame: Frame, camera: Camera, calls: Sequence[Call]) -> None:
    """A station that is called at twice has one tag."""
    named = {call.station: call.name for call in calls if call.station}
    seen = [station for station in named if _is_seen(camera, station[1:3])]
    for station in seen[:_MOST_TAGS]:
        area, tag = Layout.of([station]).area(), _tag(frame.theme, named[station])
        x, y = camera.to_screen(((area.left + area.right) / 2, area.top))
        frame.tags.offer(tag, tag.get_rect(midbottom=(x, y - frame.theme.px(6))))


def route_dots(
    corners: Sequence[tuple[int, int]], train: Point, camera: Camera, theme: Theme
) -> Iterator[Point]:
    """Give the dots in view, from the train on. They keep to the ground as the camera moves."""
    step, seen = 1 << int(theme.px(_PITCH) / camera.zoom).bit_length(), camera.area()
    stretches, tile = list(pairwise(corners)), (int(train[0] // 1), int(train[1] // 1))
    for place, (start, end) in enumerate(stretches):
        if all(min(a, b) <= at <= max(a, b) for a, b, at in zip(start, end, tile, strict=True)):
            stretches = [(tile, end), *stretches[place + 1 :]]
            break
    for start, end in stretches:
        xs, ys = (
            range(max(min(a, b), low), min(max(a, b) + 1, high))
            for a, b, low, high in zip(start, end, seen[:2], seen[2:], strict=True)
        )
        if start[1] == end[1]:
            xs = xs[-xs.start % step :: step]
        else:
            ys = ys[-ys.start % step :: step]
        yield from ((x + 0.5, y + 0.5) for x in xs for y in ys if (x, y) not in (start, end))


def _is_seen(camera: Camera, point: Point) -> bool:
    left, top, right, bottom = camera.area().grown(4)
    return left <= point[0] < right and top <= point[1] < bottom


@lru_cache(maxsize=2 * _MOST_TAGS)
def _tag(theme: Theme, name: str) -> pygame.Surface:
    sheet = Sheet(theme, min(theme.width(name, Type.SMALL), 220) + 18, 22, "panel", "accent")
    sheet.text(name, (sheet.width / 2, 11), Type.SMALL, align=0.5, room=220)
    return sheet.image
