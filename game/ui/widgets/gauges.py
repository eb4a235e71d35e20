"""Small marks that show an amount: bars, chips and rows of pips."""

from game.ui.widgets.sheet import Box, Point, Sheet
from game.ui.widgets.theme import Type


def paint_bar(
    sheet: Sheet, box: Box, share: float, colour: str = "accent", behind: str = "well"
) -> None:
    """With no colour `behind`, it lies over a bar that is already there."""
    left, top, width, height = box
    if behind:
        sheet.box(box, behind, radius=height / 2)
    if share > 0:
        filled = max(width * min(share, 1), height)
        sheet.box((left, top, filled, height), colour, radius=height / 2)


def paint_chip(
    sheet: Sheet, words: str, at: Point, fill: str = "accent", ink: str = "on_accent"
) -> None:
    """Its right end lies at `at`."""
    width = max(sheet.theme.width(words, Type.CAPTION) + 10, 16)
    sheet.box((at[0] - width, at[1] - 8, width, 16), fill, radius=8)
    sheet.text(words, (at[0] - width / 2, at[1]), Type.CAPTION, ink, 0.5)


def paint_pips(sheet: Sheet, box: Box, lit: int, count: int) -> None:
    left, top, width, height = box
    pitch = width / count
    for pip in range(count):
        fill = "accent" if pip < lit else "edge"
        sheet.box((left + pip * pitch, top, pitch * 0.8, height), fill, radius=height / 2)


def paint_tick(sheet: Sheet, centre: Point, size: float = 16) -> None:
    """Paint the round mark of something that is done."""
    sheet.box((centre[0] - size / 2, centre[1] - size / 2, size, size), "accent", radius=size / 2)
    sheet.icon("check", centre, size * 7 / 11, "on_accent")
