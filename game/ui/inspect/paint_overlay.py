"""The debug overlay that gives each paint building's litres in green, and its flow in blue."""

from functools import lru_cache

import pygame

from game.catalog.tables import EXTENTS
from game.render.art.files import COLOURS as PAINTS
from game.render.art.tints import WHITE, mixed
from game.render.target.window import Window
from game.render.view.camera import Camera, Point
from game.shapes.colours import LETTERS
from game.sim.snapshot import Snapshot
from game.ui.inspect.averages import Averages, window_of
from game.ui.widgets.theme import COLOURS, Theme, Type

LEAST_ZOOM = 24
"""The zoom is in design units a tile. Further out the figures would cover each other."""
GREEN, BLUE = (mixed(PAINTS[LETTERS.index(letter)], WHITE, 0.2) for letter in "gb")
_ROW = 11


class PaintOverlay:
    def __init__(self, camera: Camera) -> None:
        self.figures: dict[Point, tuple[str, str]] = {}
        """Each building on the player's floor has its litres and litres a minute, keyed by its
        middle."""
        self.is_legible = True
        self._camera = camera
        self._flows = Averages()
        self._read_for: object = None

    def draw(self, window: Window, theme: Theme, snapshot: Snapshot) -> None:
        camera = self._camera
        self.is_legible = camera.zoom >= theme.px(LEAST_ZOOM)
        if not self.is_legible:
            return
        # Paint moves once a window, and otherwise only by an edit or a flush.
        held = float(snapshot.paint["litres"].sum())
        moment = window_of(snapshot.time), held, snapshot.view, snapshot.still, camera.floor
        if moment != self._read_for:
            self._read_for = moment
            self._read(snapshot)
        plates = ((_plate(theme, *texts), at) for at, texts in self.figures.items())
        window.fblits([(each, each.get_rect(center=camera.to_screen(at))) for each, at in plates])

    def _read(self, snapshot: Snapshot) -> None:
        area, rows = snapshot.view.area, snapshot.paint
        rows = rows[rows["floor"] == self._camera.floor]
        left, top, right, bottom = EXTENTS[rows["kind"], rows["rotation"]].T
        xs = area.left + (rows["x"] + (left + right) / 2)
        ys = area.top + (rows["y"] + (top + bottom) / 2)
        middles = list(zip(xs.tolist(), ys.tolist(), strict=True))
        self._flows.note(snapshot.time, dict(zip(middles, rows["flow"].tolist(), strict=True)))
        self.figures = {
            middle: (_short(litres), _short(self._flows[middle]))
            for middle, litres in zip(middles, rows["litres"].tolist(), strict=True)
        }


def _short(number: float) -> str:
    """Write a number in about the four letters that fit a tile."""
    if number >= 1000:
        return f"{number / 1000:.{int(number < 9950)}f}k"
    return f"{number:.{int(0 < number < 9.95)}f}"


@lru_cache(maxsize=1024)
def _plate(theme: Theme, litres: str, flow: str) -> pygame.Surface:
    font, row = theme.font(Type.CAPTION), theme.px(_ROW)
    lines = font.render(litres, GREEN), font.render(flow, BLUE)
    plate = pygame.Surface((max(line.width for line in lines) + 2, 2 * row + 1))
    plate.fill(COLOURS["well"])
    for place, line in enumerate(lines):
        plate.blit(line, line.get_rect(center=(plate.width // 2, row * place + row // 2)))
    return plate
