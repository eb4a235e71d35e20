"""Draws the timeline's present. It holds the reel on show and one more, and loads one at a time."""

from collections import deque
from collections.abc import Callable
from functools import partial

from game.catalog.kinds import use_packs
from game.render.art.files import GROUND
from game.render.renderer import Renderer
from game.render.scene.ghosts import Ghost
from game.render.target.window import Window
from game.render.view.camera import Camera
from game.render.view.detail import MIDDLE_FROM
from game.sim.snapshot import Snapshot
from game.ui.shell.app import App
from game.ui.timelapse.reel import MOST_AT_ONCE, Reel, Unreadable, load_reel
from game.ui.timelapse.timeline import Timeline
from game.ui.widgets.theme import rgb
from game.world.area import Area

_GLOW_SECONDS = 0.3
_GLOWS = (0.75, 0.45, 0.2)
"""A new building glows at each of these strengths in turn."""
_FASTEST, _BUILDINGS_AT_REAL_SPEED = 6, 60_000
"""While the time-lapse plays, a small factory runs fast, so that its new belts fill."""


class Projector:
    def __init__(self, app: App, timeline: Timeline, give_up: Callable[[str], object]) -> None:
        """`give_up` is called with the cause once no moment is left that can be read."""
        self.reel: Reel | None = None
        self.snapshot: Snapshot | None = None
        self._app, self._timeline, self._give_up = app, timeline, give_up
        self._next: Reel | None = None
        self._renderer: Renderer | None = None
        self._is_loading = self._is_closed = False
        self._clock = 0.0
        self._lately: deque[tuple[float, int]] = deque()
        """When the reel on show had got how far."""

    @property
    def can_go_on(self) -> bool:
        """Whether the present leg is loaded, and its edits keep up."""
        leg = self._timeline.legs()[0]
        reel = next((each for each in (self.reel, self._next) if each and each.leg == leg), None)
        return reel is not None and abs(self._behind(reel)) <= MOST_AT_ONCE

    @property
    def is_settled(self) -> bool:
        """Whether the reel on show has been edited to just the timeline's present."""
        if not (reel := self.reel) or reel.leg != self._timeline.legs()[0]:
            return False
        return not (self._behind(reel) or reel.is_editing)

    def area(self, later: float) -> Area | None:
        """Where the factory stands now, and as far as is known for so many seconds to come."""
        if not self.reel:
            return None
        timeline = self._timeline
        ahead = [(self.reel, 0), (self.reel, later)]
        if self._next and later and timeline.share_of(self._next.leg, later):
            ahead.append((self._next, later))
        areas = [reel.changes.area_at(timeline.share_of(reel.leg, when)) for reel, when in ahead]
        lefts, tops, rights, bottoms = zip(*areas, strict=True)
        return Area(min(lefts), min(tops), max(rights), max(bottoms))

    def draw(self, window: Window, camera: Camera, seconds: float, is_playing: bool) -> None:
        self._clock += seconds
        self._load()
        if self._renderer:
            self._exchange(self._renderer, camera, is_playing)
        if self._renderer and self.reel:
            options, settings = self._renderer.options, self._app.settings
            options.scale, options.parallel = settings.render_scale, settings.parallel_rendering
            self._renderer.draw(window, camera, self.snapshot, self._glows(self.reel, camera))
        else:
            window.fill(GROUND)

    def close(self) -> None:
        self._is_closed = True
        for reel in (self.reel, self._next):
            if reel:
                reel.close()
        self.reel = self._next = None

    def _behind(self, reel: Reel) -> int:
        return reel.changes.steps_at(self._timeline.share_of(reel.leg)) - reel.done

    def _exchange(self, renderer: Renderer, camera: Camera, is_playing: bool) -> None:
        """The next reel takes over once it has a snapshot, so that no frame is empty."""
        view, timeline = renderer.view(camera), self._timeline
        if (reel := self._next) and reel.leg == timeline.legs()[0]:
            reel.approach(timeline.share_of(reel.leg))
            if snapshot := reel.runner.exchange(view):
                self._retire(self.reel)
                use_packs(reel.packs)
                self.reel, self._next, self.snapshot = reel, None, snapshot
                self._lately.clear()
                return
        if reel := self.reel:
            reel.approach(timeline.share_of(reel.leg))
            self.snapshot = snapshot = reel.runner.exchange(view)
            affordable = _BUILDINGS_AT_REAL_SPEED / max(snapshot.buildings if snapshot else 0, 1)
            reel.runner.speed = min(max(affordable, 1), _FASTEST) if is_playing else 1

    def _glows(self, reel: Reel, camera: Camera) -> list[Ghost]:
        lately = self._lately
        lately.append((self._clock, reel.done))
        while lately[0][0] < self._clock - _GLOW_SECONDS:
            lately.popleft()
        ghosts, last = [], reel.done
        # From afar a ghost is solid whatever its strength, so one does for all.
        strengths = _GLOWS if camera.zoom >= MIDDLE_FROM else _GLOWS[1:2]
        for age, strength in enumerate(strengths, 1):
            since = self._clock - _GLOW_SECONDS * age / len(strengths)
            first = next((done for when, done in lately if when >= since), last)
            if 0 < last - first <= MOST_AT_ONCE:
                built = reel.changes.built_between(first, last)
                ghosts.append(Ghost(built, rgb("accent"), strength, wash=0.7))
            last = min(first, last)
        return ghosts

    def _load(self) -> None:
        held = self.reel.leg if self.reel else None
        leg = next((leg for leg in self._timeline.legs()[:2] if leg != held), None)
        if self._next and self._next.leg != leg:
            self._retire(self._next)
            self._next = None
        if leg and not (self._next or self._is_loading):
            known = self.reel.end if self.reel and self.reel.leg.end == leg.start else None
            self._is_loading = True
            self._app.in_background(partial(load_reel, leg, known), self._take, self._give_up)

    def _take(self, loaded: Reel | Unreadable) -> None:
        self._is_loading = False
        if isinstance(loaded, Reel):
            loaded.runner.start()
        if self._is_closed:
            self._retire(loaded if isinstance(loaded, Reel) else None)
        elif isinstance(loaded, Reel):
            self._next, self._renderer = loaded, self._renderer or Renderer(loaded.terrain)
        elif len(self._timeline.moments) > 1:
            self._timeline.leave_out(loaded.moment)
        else:
            self._give_up(loaded.cause)

    def _retire(self, reel: Reel | None) -> None:
        """It shares a queue with loading, so its memory is free before another reel takes any."""
        if reel:
            self._app.in_background(reel.close, lambda _: None, self._give_up)
