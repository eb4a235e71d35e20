"""Panels that take all input until they are answered."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

import pygame

from game.errors import InputError
from game.render.art.lettering import plain
from game.render.target.window import Window
from game.ui.widgets.line_editor import LineEditor
from game.ui.widgets.panel import Panel
from game.ui.widgets.sheet import LINE, Act, Sheet, Tip, note
from game.ui.widgets.theme import Theme, Type

Shown = TypeVar("Shown")
Result = TypeVar("Result")

INSET = 24
BODY_TOP = 64
BUTTON = 38
ENTER = (pygame.K_RETURN, pygame.K_KP_ENTER)


class Choice(NamedTuple):
    label: str
    act: Act = lambda: None


class Dialog(Panel[Shown]):
    is_open = True
    pauses = True
    """Whether the factory stands still behind it."""
    is_alone = False
    """Whether it stands over the bare world, with no shade, no panels and no marks on the map."""

    def close(self) -> None:
        self.is_open = False

    def takes_any_key(self) -> bool:
        """Tell whether it waits for a key to bind, which must then not do what it usually does."""
        return False

    def advance(self, seconds: float) -> None:
        """This is called before each drawing, while the dialog is on top."""

    def closing(self, act: Act) -> Act:
        def close_and_act() -> None:
            self.close()
            act()

        return close_and_act

    def handle(self, event: pygame.Event) -> None:
        if event.type == pygame.KEYDOWN and event.key == pygame.K_ESCAPE:
            self.close()
        elif event.type == pygame.KEYDOWN and event.key in ENTER:
            self.confirm()

    def confirm(self) -> None:
        """Do what Enter means."""
        self.close()

    def frame(self, theme: Theme, title: str, width: float, height: float) -> Sheet:
        sheet = Sheet(theme, width, height)
        sheet.text(title, (INSET, 34), Type.HEADING, room=width - 2 * INSET - 32)
        sheet.icon_button((width - 48, 18, 32, 32), "close", self.close, Tip("Close"))
        return sheet

    def choices(self, sheet: Sheet, choices: Sequence[Choice]) -> None:
        """Paint a row of buttons along the bottom, with the main one on the right."""
        right, top = sheet.width - INSET, sheet.height - INSET - BUTTON
        for place, (label, act) in enumerate(choices):
            width = max(96, sheet.theme.width(label, Type.STRONG) + 32)
            sheet.button((right - width, top, width, BUTTON), label, act, main=place == 0)
            right -= width + 8


class Message(Dialog[str]):
    WIDTH = 540

    def __init__(self, title: str, *lines: str, choices: Sequence[Choice] = ()) -> None:
        self.title, self.lines = title, lines
        self._choices = [Choice(c.label, self.closing(c.act)) for c in choices or [Choice("OK")]]

    def shows(self) -> str:
        return self.title

    def paint(self, theme: Theme, shown: str) -> Sheet:
        room = self.WIDTH - 2 * INSET
        lines = [line for text in self.lines for line in theme.wrapped(text, Type.BODY, room)]
        height = BODY_TOP + len(lines) * LINE + 20 + BUTTON + INSET
        sheet = self.frame(theme, self.title, self.WIDTH, height)
        sheet.lines(lines, (INSET, BODY_TOP + LINE / 2))
        self.choices(sheet, self._choices)
        return sheet

    def confirm(self) -> None:
        self._choices[0].act()


class Waiting(Dialog[str]):
    """Says what the game is busy with. The player cannot dismiss it."""

    def __init__(self, doing: str) -> None:
        self._doing = doing

    def shows(self) -> str:
        return self._doing

    def paint(self, theme: Theme, shown: str) -> Sheet:
        return note(theme, shown)

    def handle(self, event: pygame.Event) -> None:
        pass

    def ending(self, then: Callable[[Result], object]) -> Callable[[Result], object]:
        return lambda result: self.closing(lambda: then(result))()


class Prompt(Dialog[str]):
    """Asks for a line of text. If `accept` raises an `InputError`, it shows why and stays."""

    WIDTH = 480
    FIELD = (INSET, BODY_TOP, WIDTH - 2 * INSET, 40)
    pauses = False

    def __init__(
        self,
        title: str,
        advice: str,
        text: str,
        accept: Callable[[str], object],
        longest: int,
        verb: str = "OK",
    ) -> None:
        self.title, self.problem = title, ""
        self._advice, self._accept, self._longest, self._verb = advice, accept, longest, verb
        self._text = plain(text)[:longest]
        self._unedited = {self._text: text}
        """Text that is confirmed as it stood keeps what the editor cannot show."""
        self._entry: LineEditor | None = None
        self._typed: list[pygame.Event] = []

    def shows(self) -> str:
        return self.problem

    def paint(self, theme: Theme, shown: str) -> Sheet:
        sheet = self.frame(theme, self.title, self.WIDTH, self.FIELD[1] + 164)
        sheet.box(self.FIELD, "well", "danger" if shown else "accent")
        lines = theme.wrapped(shown or self._advice, Type.SMALL, self.FIELD[2], most=2)
        sheet.lines(lines, (INSET, self.FIELD[1] + 58), Type.SMALL, "danger" if shown else "quiet")
        self.choices(sheet, [Choice(self._verb, self.confirm), Choice("Cancel", self.close)])
        return sheet

    def handle(self, event: pygame.Event) -> None:
        # Keys can arrive before the first frame has made the entry.
        self._typed.append(event)
        self._pass_on_typing()

    def confirm(self) -> None:
        try:
            self._accept(self._unedited.get(self._text, self._text))
        except InputError as error:
            self.problem = _sentence(str(error))
        else:
            self.close()

    def draw_live(self, window: Window, theme: Theme) -> None:
        assert self.sheet
        rect = self.sheet.rect(self.FIELD).move(self.rect.topleft)
        rect.inflate_ip(-theme.px(16), -theme.px(8))
        if not self._entry or self._entry.rect != rect:
            self._entry = LineEditor(window.size, theme, rect, self._text, self._longest)
            self._pass_on_typing()
        self._entry.draw(window)

    def _pass_on_typing(self) -> None:
        while self._entry and self._typed and self.is_open:
            event = self._typed.pop(0)
            was_composing = self._entry.is_composing
            self._entry.handle(event)
            if self._entry.text != self._text:
                self._text, self.problem = self._entry.text, ""
            if not was_composing:
                super().handle(event)


def _sentence(words: str) -> str:
    """Errors are worded to follow a colon, and here they stand alone."""
    return words[:1].upper() + words[1:].removesuffix(".") + "."
