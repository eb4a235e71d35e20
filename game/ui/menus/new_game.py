"""Asks for the seed and the kind of a new game."""

from collections.abc import Callable
from functools import partial

import pygame

from game.ui.factory.opening import parse_seed, random_seed
from game.ui.widgets.dialogs import BODY_TOP, INSET, Prompt
from game.ui.widgets.sheet import Sheet
from game.ui.widgets.theme import Theme, Type

_KINDS = (
    ("Campaign", "Meet goals, and earn the machines one by one."),
    ("Sandbox", "Every machine from the start, and no goals."),
)
_CARD = 84


class NewGame(Prompt):
    WIDTH = 520
    FIELD = (INSET, BODY_TOP + _CARD + 38, WIDTH - 2 * INSET, 40)

    def __init__(self, start: Callable[[int, bool], None]) -> None:
        """`start` takes the seed, and whether it is a sandbox."""
        self.sandbox = False
        super().__init__(
            "New game",
            "It decides where the fields lie. The same seed gives the same map.",
            str(random_seed()),
            lambda text: start(parse_seed(text), self.sandbox),
            longest=19,
            verb="Start",
        )

    def handle(self, event: pygame.Event) -> None:
        if event.type == pygame.KEYDOWN and event.key == pygame.K_TAB:
            self._choose(not self.sandbox)
        else:
            super().handle(event)

    def paint(self, theme: Theme, shown: str) -> Sheet:
        sheet, width = super().paint(theme, shown), (self.FIELD[2] - 12) / 2
        for place, (name, about) in enumerate(_KINDS):
            left, is_chosen = INSET + place * (width + 12), place == self.sandbox
            box = left, BODY_TOP, width, _CARD
            sheet.box(box, *(("accent_dim", "accent") if is_chosen else ("raised", "")))
            sheet.text(name, (left + 14, BODY_TOP + 21), Type.STRONG)
            if is_chosen:
                sheet.icon("check", (left + width - 22, BODY_TOP + 21), 16, "accent")
            lines = theme.wrapped(about, Type.SMALL, width - 28)
            sheet.lines(
                lines, (left + 14, BODY_TOP + 44), Type.SMALL, "text" if is_chosen else "quiet"
            )
            sheet.spot(box, name, partial(self._choose, bool(place)))
        sheet.text("SEED", (INSET, self.FIELD[1] - 14), Type.CAPTION, "quiet")
        return sheet

    def _choose(self, sandbox: bool) -> None:
        self.sandbox, self._painted = sandbox, None
