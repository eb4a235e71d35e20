"""The settings screen. Every change applies, and is kept, at once."""

from functools import partial

import pygame

from game.render.icons import shape_icon
from game.shapes.codes import parse_shape
from game.storage.settings import Settings
from game.ui.menus.key_settings import KeySettings
from game.ui.menus.preferences import INTERFACE_SCALE, PAGES, PATTERNS, RENDERER, Preference
from game.ui.shell.app import App
from game.ui.widgets.dialogs import BODY_TOP, BUTTON, INSET, Choice, Dialog
from game.ui.widgets.sheet import Box, Sheet
from game.ui.widgets.theme import Theme, Type
from game.ui.words.figures import colour_name

WIDTH, HEIGHT = 980, 500
LEFT, RIGHT = 208, WIDTH - INSET
ROW, TAB, BODY = 76, 30, 366
CONTROL, SLIDER, ADVICE = 440, 300, 530
VOLUME_STEP = 5
_SWATCHES = "urgbymcwk"


class SettingsScreen(Dialog[tuple[object, ...]]):
    def __init__(self, app: App) -> None:
        self._app = app
        self._keys = KeySettings(app)
        self._page = next(iter(PAGES))
        self._sliding: tuple[Preference, Box] | None = None

    def handle(self, event: pygame.Event) -> None:
        if self._keys.takes(event):
            return
        if event.type == pygame.MOUSEBUTTONUP:
            self._sliding = None
        elif event.type == pygame.MOUSEMOTION and self._sliding:
            self._slide(*self._sliding)
        elif event.type == pygame.KEYDOWN and event.key in (pygame.K_UP, pygame.K_DOWN):
            pages, way = [*PAGES, *self._keys.pages], 1 if event.key == pygame.K_DOWN else -1
            self._turn_to(pages[(pages.index(self._page) + way) % len(pages)])
        super().handle(event)

    def takes_any_key(self) -> bool:
        return self._keys.is_waiting

    def shows(self) -> tuple[object, ...]:
        return self._page, self._app.settings, self._keys.state(), self._renderer_advice()

    def paint(self, theme: Theme, shown: tuple[object, ...]) -> Sheet:
        sheet = self.frame(theme, "Settings", WIDTH, HEIGHT)
        self._paint_tabs(sheet)
        reset = Choice("Reset this page", partial(self._reset, self._page))
        if self._page in PAGES:
            pitch = min(ROW, BODY / len(PAGES[self._page]))
            for row, preference in enumerate(PAGES[self._page]):
                top = BODY_TOP + row * pitch
                if row:
                    sheet.box((LEFT, top - (pitch - 58) // 2, RIGHT - LEFT, 1), "raised", radius=0)
                self._paint_row(sheet, top, preference)
        else:
            self._keys.paint(sheet, self._page, (LEFT, BODY_TOP, RIGHT - LEFT, 350))
            words, colour = self._keys.remark()
            middle = HEIGHT - INSET - BUTTON / 2
            sheet.text(words, (LEFT, middle), Type.SMALL, colour, room=RIGHT - LEFT - 250)
            reset = Choice("Reset all keys", self._keys.reset)
        self.choices(sheet, [Choice("Done", self.close), reset])
        return sheet

    def _paint_tabs(self, sheet: Sheet) -> None:
        width, keys_top = LEFT - 2 * INSET, BODY_TOP + (len(PAGES) + 1) * TAB
        sheet.text("KEYS", (INSET + 12, keys_top - 8), Type.CAPTION, "quiet")
        for first, pages in ((BODY_TOP, PAGES), (keys_top + 4, self._keys.pages)):
            for row, page in enumerate(pages):
                box, is_open = (INSET, first + row * TAB, width, TAB - 2), page == self._page
                if is_open:
                    sheet.box(box, "accent_dim")
                sheet.text(page, (INSET + 12, box[1] + 14), Type.STRONG if is_open else Type.BODY)
                sheet.spot(box, page, partial(self._turn_to, page))

    def _paint_row(self, sheet: Sheet, top: float, preference: Preference) -> None:
        value, advice = getattr(self._app.settings, preference.name), preference.advice
        scale = sheet.theme.scale / sheet.theme.density
        if preference is INTERFACE_SCALE and value and scale < value - 0.05:
            advice = f"This window has room for {scale:.0%} at most."
        if preference is RENDERER:
            advice = sheet.theme.shortened(self._renderer_advice(), Type.SMALL, ADVICE)
        sheet.text(preference.title, (LEFT, top + 18), Type.STRONG)
        sheet.text(advice, (LEFT, top + 40), Type.SMALL, "quiet")
        if preference.choices is None:
            self._paint_slider(sheet, top + 13, preference, value)
        else:
            self._paint_choices(sheet, top + 13, preference, value)
        if preference is PATTERNS:
            _paint_swatches(sheet, top + ROW)

    def _renderer_advice(self) -> str:
        display = self._app.display
        if gpu := display.outlet.gpu:
            return f"Drawing on {gpu.device.name}."
        return f"Drawing on the CPU: {display.refusal}." if display.refusal else RENDERER.advice

    def _paint_choices(self, sheet: Sheet, top: float, about: Preference, value: object) -> None:
        assert about.choices
        choices = about.choices | (
            {} if value in about.choices else {value: about.unit.format(value)}
        )
        pitch = min(66, CONTROL / len(choices))
        left = RIGHT - pitch * len(choices) - 4
        sheet.box((left, top - 2, RIGHT - left, 36), "well", radius=9)
        for place, (choice, label) in enumerate(choices.items()):
            box, is_chosen = (left + 3 + place * pitch, top + 1, pitch - 2, 30), choice == value
            if is_chosen:
                sheet.box(box, "accent")
            style, ink = (Type.STRONG, "on_accent") if is_chosen else (Type.BODY, "quiet")
            sheet.text(label, (box[0] + box[2] / 2, top + 16), style, ink, 0.5)
            choose = partial(self._app.change_settings, **{about.name: choice})
            sheet.spot(box, f"{about.title}: {label}", choose)

    def _paint_slider(self, sheet: Sheet, top: float, about: Preference, value: int) -> None:
        left, filled = RIGHT - SLIDER - 64, SLIDER * value / 100
        track = left, top + 13, SLIDER, 6
        sheet.box(track, "well", radius=3)
        sheet.box((left, top + 13, filled, 6), "accent", radius=3)
        sheet.box((left + filled - 9, top + 7, 18, 18), "text", radius=9)
        sheet.text(f"{value}%" if value else "Off", (RIGHT, top + 16), Type.STRONG, align=1)
        sheet.spot(
            (left - 12, top, SLIDER + 24, 32), about.title, partial(self._slide, about, track)
        )

    def _slide(self, about: Preference, track: Box) -> None:
        assert self.sheet
        self._sliding, rect = (about, track), self.sheet.rect(track).move(self.rect.topleft)
        if mouse := self._app.mouse:
            share = min(max((mouse[0] - rect.left) / rect.width, 0), 1)
            value = round(share * 100 / VOLUME_STEP) * VOLUME_STEP
            if value != getattr(self._app.settings, about.name):
                self._app.change_settings(**{about.name: value})
                if about.sample:
                    about.sample()

    def _turn_to(self, page: str) -> None:
        self._page = page
        self._keys.forget()

    def _reset(self, page: str) -> None:
        names = (preference.name for preference in PAGES[page])
        self._app.change_settings(**{name: getattr(Settings(), name) for name in names})


def _paint_swatches(sheet: Sheet, top: float) -> None:
    pitch = (RIGHT - LEFT - 16) / len(_SWATCHES)
    sheet.box((LEFT, top - 8, RIGHT - LEFT, 108), "well")
    for place, letter in enumerate(_SWATCHES):
        middle, shape = LEFT + 8 + (place + 0.5) * pitch, parse_shape(f"C{letter}" * 4)
        sheet.picture(shape_icon(shape, sheet.theme.px(56)), (middle, top + 36))
        sheet.text(colour_name(letter).capitalize(), (middle, top + 80), Type.SMALL, "quiet", 0.5)
