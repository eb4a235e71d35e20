"""Asks for a constant's signal, which is shown as it is typed. The commonest are one click."""

from collections.abc import Callable
from functools import partial

from game.catalog.settings import MAX_SETTING_LENGTH, check_setting
from game.errors import InputError
from game.planning.toolset import kind_named
from game.shapes.colours import LETTERS
from game.shapes.signals import Signal, parse_signal
from game.ui.widgets.dialogs import BODY_TOP, BUTTON, INSET, Choice, Prompt
from game.ui.widgets.sheet import Sheet, Tip
from game.ui.widgets.theme import Theme, Type
from game.ui.words.signals import signal_icon, signal_words

_PICKS = (
    ("null", "0", "1", "50", "100", "CuCuCuCu", "RuRuRuRu", "SuSuSuSu", "WuWuWuWu"),
    tuple(LETTERS),
)
_PICK, _SPACE, _PREVIEW = 48, 6, 2 * 48 + 6
_TOP = BODY_TOP + 96
_ADVICE = (
    "Type a whole number, a colour's letter (r g b c m y w k u) or a shape's code, such as "
    "CuCu----:RrRr----. Or click one of these."
)
_NO_SIGNAL = "This is not a whole number of up to ten digits, a colour's letter or a shape's code."


class SignalEditor(Prompt):
    WIDTH = 2 * INSET + len(LETTERS) * (_PICK + _SPACE) + _SPACE + _PREVIEW
    FIELD = (INSET, BODY_TOP, WIDTH - 2 * INSET, 40)

    def __init__(self, title: str, text: str, accept: Callable[[str], None]) -> None:
        super().__init__(title, _ADVICE, text, accept, MAX_SETTING_LENGTH)

    @property
    def signal(self) -> Signal | None:
        """The answer is None while the text is no signal."""
        try:
            check_setting(kind_named("constant"), self._text.strip())
        except InputError:
            return None
        return parse_signal(self._text.strip())

    def confirm(self) -> None:
        """A faulty shape code is explained only if the text is long enough to be meant as a
        shape."""
        super().confirm()
        text = self._text.strip()
        if self.problem and (len(text) < len("CuCuCuCu") or text[0] in "0123456789"):
            self.problem = _NO_SIGNAL

    def shows(self) -> str:
        return f"{self.signal} {self.problem}"

    def paint(self, theme: Theme, shown: str) -> Sheet:
        problem, signal = self.problem, self.signal
        sheet = self.frame(theme, self.title, self.WIDTH, _TOP + _PREVIEW + 16 + BUTTON + INSET)
        sheet.box(self.FIELD, "well", "danger" if problem else "accent")
        lines = theme.wrapped(problem or _ADVICE, Type.SMALL, self.FIELD[2], most=2)
        sheet.lines(lines, (INSET, BODY_TOP + 56), Type.SMALL, "danger" if problem else "quiet")
        for row, picks in enumerate(_PICKS):
            for column, text in enumerate(picks):
                left, top = INSET + column * (_PICK + _SPACE), _TOP + row * (_PICK + _SPACE)
                box, picked = (left, top, _PICK, _PICK), parse_signal(text)
                sheet.box(box, *(("accent_dim", "accent") if picked == signal else ("well", "")))
                centre, words = (left + _PICK / 2, top + _PICK / 2), signal_words(picked)
                sheet.picture(signal_icon(picked, theme.px(32)), centre)
                sheet.spot(box, words, self.closing(partial(self._accept, text)), Tip(words))
        left = self.WIDTH - INSET - _PREVIEW
        sheet.box((left, _TOP, _PREVIEW, _PREVIEW), "raised")
        image = signal_icon(signal or "?", theme.px(_PREVIEW - 24))
        sheet.picture(image, (left + _PREVIEW / 2, _TOP + _PREVIEW / 2))
        self.choices(sheet, [Choice("OK", self.confirm), Choice("Cancel", self.close)])
        return sheet
