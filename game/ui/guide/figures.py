"""The guide's drawings of what happens to shapes and colours, worked out by the real rules."""

from collections.abc import Iterator, Sequence

from game.catalog.pages import Mixtures, Rule, SignalCard, WorkedExample
from game.render.icons import kind_icon, shape_icon
from game.shapes.codes import shape_layers
from game.shapes.colours import LETTERS, mix
from game.shapes.signals import parse_signal
from game.shapes.value import Shape
from game.ui.guide.pages import given_in, made_in
from game.ui.widgets.paint_box import swatch
from game.ui.widgets.sheet import PAD, Box, Point, Sheet, Tip
from game.ui.widgets.theme import Type
from game.ui.words.figures import colour_name
from game.ui.words.signals import signal_icon

_GAP = 8
_SIGN = 24
_CELL = 11
_SIDE_VIEW = 4 * _CELL + 4
_TABLE = "rgbymcwku"
_SWATCH = 24
_WIRE_TILE = 72


def paint_example(sheet: Sheet, example: WorkedExample, box: Box, side_views: bool = False) -> None:
    """Paint what goes in, an arrow, and what comes out, in the middle of the box."""
    first, *others = given_in(example)
    terms: list[Shape | str] = [first]
    for other in (*others, *example.colour):
        terms += ["plus", other]
    terms += ["arrow", *made_in(example)]
    size = 42 if side_views else 46
    each = size + _SIDE_VIEW * side_views
    widths = [_SIGN if isinstance(term, str) else each for term in terms]
    left, middle = box[0] + (box[2] - sum(widths)) / 2, box[1] + box[3] / 2
    for term, width in zip(terms, widths, strict=True):
        if not isinstance(term, str):
            sheet.picture(shape_icon(term, sheet.theme.px(size)), (left + size / 2, middle))
            if side_views:
                _paint_side_view(sheet, term, (left + size + 2, middle + 14))
        elif term == example.colour:
            _paint_colour(sheet, (left, middle - _SIGN / 2, _SIGN, _SIGN), term, _SIGN / 2)
        else:
            sheet.icon(term, (left + _SIGN / 2, middle), 12, "quiet")
        left += width


def paint_rules(sheet: Sheet, rules: Sequence[Rule], box: Box) -> None:
    for rule, room in zip(rules, _paint_cards(sheet, rules, box), strict=True):
        paint_example(sheet, rule.example, room, True)


def paint_signals(sheet: Sheet, cards: Sequence[SignalCard], box: Box) -> None:
    """Each signal is painted on a stretch of wire, which ends in its picture."""
    tile, boxes = sheet.theme.px(_WIRE_TILE), _paint_cards(sheet, cards, box)
    for card, (left, top, width, height) in zip(cards, boxes, strict=True):
        signal, middle, end = parse_signal(card.value), top + height / 2 - 6, left + width / 2 + 84
        wire, (x, y) = kind_icon("wire", tile, signal=signal), map(sheet.theme.px, (end, middle))
        sheet.image.fblits([(wire, (x - n * tile, y - tile // 2)) for n in (1, 2, 3)])
        sheet.box((end - 4, middle - 32, 64, 64), "well", "edge")
        sheet.picture(signal_icon(signal, sheet.theme.px(48)), (end + 28, middle))


def paint_mixtures(sheet: Sheet, groups: Sequence[Mixtures], box: Box) -> None:
    """Paint the mixtures worth remembering, beside a table of them all."""
    left, top, width, height = box
    room, tall = 270, (height + _GAP) / len(groups)
    for place, group in enumerate(groups):
        start = top + place * tall
        sheet.box((left, start, room, tall - _GAP), "raised")
        lines = sheet.theme.wrapped(group.text, Type.SMALL, room - 2 * PAD, most=2)
        sheet.lines(lines, (left + PAD, start + 20), Type.SMALL, "text")
        for row, pair in enumerate(reversed(group.pairs)):
            _paint_sum(sheet, pair, (left + PAD, start + tall - 34 - row * (_SWATCH + _GAP)))
    _paint_table(sheet, (left + room + _GAP, top, width - room - _GAP, height))


def _paint_cards(sheet: Sheet, cards: Sequence[Rule | SignalCard], box: Box) -> Iterator[Box]:
    """Paint the cards two to a row, and give the room that each has left for a figure."""
    width, height = (box[2] + _GAP) / 2, (box[3] + _GAP) / -(-len(cards) // 2)
    for place, card in enumerate(cards):
        left, top = box[0] + place % 2 * width, box[1] + place // 2 * height
        sheet.box((left, top, width - _GAP, height - _GAP), "raised")
        sheet.text(card.title, (left + PAD, top + 20), Type.STRONG)
        lines = sheet.theme.wrapped(card.text, Type.SMALL, width - _GAP - 2 * PAD, most=2)
        sheet.lines(lines, (left + PAD, top + 42), Type.SMALL)
        yield left, top + 72, width - _GAP, height - 88


def _paint_side_view(sheet: Sheet, shape: Shape, floor: Point) -> None:
    """A part is a block, a pin is a post, and a crystal is round."""
    sheet.box((floor[0], floor[1] + 1, 4 * _CELL - 1, 2), "quiet", radius=1)
    for height, layer in enumerate(shape_layers(shape), 1):
        top = floor[1] - height * _CELL + 1
        for quarter, (form, colour) in enumerate((part[0], part[1]) for part in layer):
            left = floor[0] + quarter * _CELL
            if form == "P":
                sheet.box((left + 3, top, _CELL - 7, _CELL - 1), "quiet", radius=1)
            elif form != "-":
                radius = _CELL / 2 if form == "c" else 1.5
                swatch(sheet, (left, top, _CELL - 1, _CELL - 1), colour, radius)


def _paint_colour(sheet: Sheet, box: Box, letter: str, radius: float) -> None:
    """The colour bears its letter, for those who cannot tell the colours apart."""
    swatch(sheet, box, letter, radius, is_plain=True)
    centre = box[0] + box[2] / 2, box[1] + box[3] / 2 - 1
    sheet.text(letter, centre, Type.STRONG, "text" if letter == "k" else "well", 0.5)


def _mixture(pair: str) -> str:
    return LETTERS[mix(*(LETTERS.index(letter) for letter in pair))]


def _paint_sum(sheet: Sheet, pair: str, at: Point) -> None:
    (left, middle), pitch = at, _SWATCH + _SIGN
    for place, letter in enumerate(pair + _mixture(pair)):
        box = (left + place * pitch, middle - _SWATCH / 2, _SWATCH, _SWATCH)
        _paint_colour(sheet, box, letter, _SWATCH / 2)
    for place, sign in enumerate(("plus", "arrow"), 1):
        sheet.icon(sign, (left + place * pitch - _SIGN / 2, middle), 12, "quiet")
    sheet.text(colour_name(_mixture(pair)).capitalize(), (left + 3 * pitch - 14, middle))


def _paint_table(sheet: Sheet, box: Box) -> None:
    sheet.box(box, "raised")
    pitch = (box[2] - 2 * PAD - _GAP) / (len(_TABLE) + 1)
    left, top = box[0] + PAD, box[1] + (box[3] - box[2]) / 2 + PAD
    offsets = {letter: (n + 1) * pitch + _GAP for n, letter in enumerate(_TABLE)}

    def cell(letter: str, x: float, y: float, radius: float, title: str) -> None:
        place = (left + x + 3, top + y + 3, pitch - 6, pitch - 6)
        _paint_colour(sheet, place, letter, radius)
        sheet.spot(place, title, lambda: None, Tip(title))

    for first, down in offsets.items():
        name = colour_name(first).capitalize()
        cell(first, 0, down, pitch / 2 - 3, name)
        cell(first, down, 0, pitch / 2 - 3, name)
        for second, across in offsets.items():
            made = _mixture(first + second)
            cell(made, across, down, 6, f"{name} and {colour_name(second)}: {colour_name(made)}")
