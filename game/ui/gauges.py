"""The small panels that say how things stand: deliveries, the floor, and notes."""

import heapq
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from game.catalog.kind import FLOORS
from game.render.camera import Camera
from game.render.icons import shape_icon
from game.shapes.codes import shape_code
from game.shapes.value import Shape
from game.ui.panel import Anchor, Panel
from game.ui.sheet import PAD, Sheet, Tip, note
from game.ui.theme import Theme, Type

FLOOR_NAMES = ("Ground", "Floor 1", "Floor 2")


class Tally(NamedTuple):
    total: int = 0
    most: tuple[tuple[Shape, int], ...] = ()
    others: int = 0


def count_text(count: int) -> str:
    """Exact while it fits a panel."""
    for unit, letter in ((10**15, "P"), (10**12, "T"), (10**9, "G")):
        if count >= unit:
            return f"{count / unit:,.2f} {letter}"
    return f"{count:,}"


class Deliveries(Panel[Tally]):
    anchor = Anchor.TOP_LEFT
    WIDTH, ROW, ROWS = 176, 38, 5
    INTERVAL = 0.25
    """A large factory changes the counts in every frame, faster than anyone reads."""

    def __init__(self) -> None:
        self.tally = Tally()
        self._wait = 0.0

    def count(self, delivered: dict[Shape, int], seconds: float) -> None:
        self._wait -= seconds
        if self._wait <= 0:
            most = heapq.nlargest(self.ROWS, delivered.items(), key=lambda row: row[::-1])
            self.tally = Tally(sum(delivered.values()), tuple(most), len(delivered) - len(most))
            self._wait = self.INTERVAL

    def shows(self) -> Tally:
        return self.tally

    def paint(self, theme: Theme, shown: Tally) -> Sheet:
        height = 40 + len(shown.most) * self.ROW + (20 if shown.others else 0)
        sheet = Sheet(theme, self.WIDTH, height + (2 if shown.most else 0))
        sheet.text("DELIVERED", (PAD, 20), Type.CAPTION, "quiet")
        sheet.text(count_text(shown.total), (self.WIDTH - PAD, 20), Type.STRONG, "accent", align=1)
        for row, (shape, count) in enumerate(shown.most):
            top, code = 36 + row * self.ROW, shape_code(shape)
            sheet.picture(shape_icon(shape, theme.px(32)), (PAD + 16, top + self.ROW / 2))
            sheet.text(count_text(count), (self.WIDTH - PAD, top + self.ROW / 2), align=1)
            sheet.spot((4, top, self.WIDTH - 8, self.ROW), code, lambda: None, Tip(code))
        if shown.others:
            sheet.text(f"and {shown.others:,} more", (PAD, height - 12), Type.SMALL, "quiet")
        return sheet


class Floors(Panel[tuple[int, bool]]):
    anchor = Anchor.BOTTOM_RIGHT
    WIDTH, ROW = 140, 28

    def __init__(self, camera: Camera) -> None:
        self.shows_lower = True
        self._camera = camera

    def go_to(self, floor: int) -> None:
        self._camera.floor = min(max(floor, 0), FLOORS - 1)

    def toggle_lower(self) -> None:
        self.shows_lower = not self.shows_lower

    def shows(self) -> tuple[int, bool]:
        return self._camera.floor, self.shows_lower

    def paint(self, theme: Theme, shown: tuple[int, bool]) -> Sheet:
        sheet = Sheet(theme, self.WIDTH, (FLOORS + 1) * self.ROW + 14)
        for floor, name in enumerate(FLOOR_NAMES):
            top, is_here = 6 + (FLOORS - 1 - floor) * self.ROW, floor == shown[0]
            box, middle = (6, top, self.WIDTH - 12, self.ROW), top + self.ROW / 2
            if is_here:
                sheet.box(box, "accent_dim")
            sheet.icon("floor", (22, middle), 16, "accent" if is_here else "quiet")
            style, colour = (Type.STRONG, "text") if is_here else (Type.BODY, "quiet")
            sheet.text(name, (38, middle), style, colour)
            sheet.spot(box, name, partial(self.go_to, floor))
        top = 8 + FLOORS * self.ROW
        sheet.box((14, top + 6, 16, 16), "accent" if shown[1] else "well", "edge", radius=4)
        if shown[1]:
            sheet.icon("check", (22, top + 14), 13, "on_accent")
        sheet.text("Floors below", (38, top + 14), Type.SMALL, "quiet")
        sheet.spot((6, top, self.WIDTH - 12, self.ROW), "Floors below", self.toggle_lower)
        return sheet


class Words(NamedTuple):
    text: str
    colour: str = "text"
    glyph: str = ""


class Note(Panel[Words]):
    """A line at the top of the window, there for as long as it has something to say."""

    anchor = Anchor.TOP
    solid = False

    def __init__(self, says: Callable[[], Words | None]) -> None:
        self._says = says

    def shows(self) -> Words | None:
        return self._says()

    def paint(self, theme: Theme, shown: Words) -> Sheet:
        return note(theme, *shown, room=560)


class Notice(Note):
    """A note that goes away by itself."""

    def __init__(self) -> None:
        super().__init__(lambda: self._words if self._left > 0 else None)
        self._words, self._left = Words(""), 0.0

    def tell(self, text: str, glyph: str = "check") -> None:
        self.post(Words(text, "accent", glyph))

    def warn(self, text: str) -> None:
        self.post(Words(text, "caution", "warning"))

    def clear(self) -> None:
        self._left = 0.0

    def age(self, seconds: float) -> None:
        self._left -= seconds

    def post(self, words: Words) -> None:
        self._words, self._left = words, 2 + len(words.text) / 25
