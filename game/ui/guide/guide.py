"""The guide: a page for each building, with a live demonstration, and pages of rules."""

from collections.abc import Collection
from functools import cache, lru_cache, partial

import pygame

from game.campaign.goals import Campaign
from game.campaign.reading import campaign
from game.catalog.kind import Kind, Setting
from game.catalog.kinds import KINDS, kinds_in_use
from game.catalog.pages import Page
from game.planning.toolset import kind_named, rate
from game.render.icons import kind_icon
from game.render.target.window import Window
from game.ui.guide.demonstration import Demonstration
from game.ui.guide.figures import paint_example, paint_mixtures, paint_rules, paint_signals
from game.ui.guide.pages import CHAPTERS, PAGES, layout_of, page_of
from game.ui.input.keys import Action, action_of
from game.ui.widgets.dialogs import BODY_TOP, INSET, Dialog
from game.ui.widgets.panel import Pixel
from game.ui.widgets.sheet import LINE, PAD, Box, Point, Sheet
from game.ui.widgets.tabs import paint_tabs
from game.ui.widgets.theme import Theme, Type, rgb, rounded
from game.world.upgrades import NO_UPGRADES, Upgrades

LIST, ENTRY = 196, 44
LEFT, TOP, ROOM = INSET + LIST + 16, BODY_TOP + 4, 704
WIDTH, HEIGHT = LEFT + ROOM + INSET, 624
ROW = 44
EXAMPLE = (256, 76)
_RULED = 16
_LISTED = (HEIGHT - TOP - INSET) // ENTRY
_TURNS = {pygame.K_UP: -1, pygame.K_DOWN: 1}
_LEAPS = {pygame.K_LEFT: -1, pygame.K_RIGHT: 1}


class Guide(Dialog[Page]):
    def __init__(
        self,
        belt_speed: int,
        kind: str = "",
        locked: Collection[str] = (),
        played: Campaign | None = None,
        upgrades: Upgrades = NO_UPGRADES,
    ) -> None:
        """The guide opens on the page of a kind, if that has one. `locked` names kinds not yet
        earned."""
        self.page = (page_of(kind_named(kind)) if kind else None) or PAGES[0]
        self._belt_speed, self._locked, self._upgrades = belt_speed, locked, upgrades
        self._campaign = played or campaign()
        self.demonstration: Demonstration | None = None
        self.stage: Box = (LEFT, TOP, ROOM, 0)
        self.turn_to(self.page)

    def turn_to(self, page: Page) -> None:
        self.page, plan = page, page.demonstration
        self.demonstration = Demonstration(plan, self._belt_speed) if plan else None

    def handle(self, event: pygame.Event) -> None:
        if event.type != pygame.KEYDOWN:
            return
        if event.key in _TURNS:
            self.turn_to(PAGES[(PAGES.index(self.page) + _TURNS[event.key]) % len(PAGES)])
        elif event.key in _LEAPS:
            self.turn_to(CHAPTERS[(self._chapter() + _LEAPS[event.key]) % len(CHAPTERS)].pages[0])
        elif action_of(event) == Action.GUIDE:
            self.close()
        else:
            super().handle(event)

    def advance(self, seconds: float) -> None:
        if self.demonstration:
            self.demonstration.advance(seconds)

    def shows(self) -> Page:
        return self.page

    def paint(self, theme: Theme, shown: Page) -> Sheet:
        sheet = self.frame(theme, "Guide", WIDTH, HEIGHT)
        tabs = {chapter.title: partial(self.turn_to, chapter.pages[0]) for chapter in CHAPTERS}
        paint_tabs(sheet, (LEFT, 18), tabs, CHAPTERS[self._chapter()].title, ROOM - 32)
        self._paint_list(sheet)
        if shown.demonstration:
            self._paint_building(sheet, shown)
            return sheet
        sheet.lines(theme.wrapped(shown.text, Type.BODY, ROOM, 2), (LEFT, TOP + 12), colour="text")
        rest = (LEFT, TOP + 2 * LINE + PAD, ROOM, HEIGHT - INSET - TOP - 2 * LINE - PAD)
        if shown.rules:
            paint_rules(sheet, shown.rules, rest)
        elif shown.signals:
            paint_signals(sheet, shown.signals, rest)
        else:
            paint_mixtures(sheet, shown.mixtures, rest)
        return sheet

    def draw_live(self, window: Window, theme: Theme) -> None:
        if self.sheet and self.demonstration:
            stage = self.sheet.rect(self.stage).move(self.rect.topleft)
            window.blit(self.demonstration.picture(stage.size), stage)
            window.blit(_mount(stage.size, theme.px(7)), stage)

    def _chapter(self) -> int:
        return next(n for n, chapter in enumerate(CHAPTERS) if self.page in chapter.pages)

    def _paint_list(self, sheet: Sheet) -> None:
        """A long chapter's list moves along with the open page."""
        pages = CHAPTERS[self._chapter()].pages
        first = max(min(pages.index(self.page) - _LISTED // 2, len(pages) - _LISTED), 0)
        for place, page in enumerate(pages[first : first + _LISTED]):
            top, is_open = TOP + place * ENTRY, page is self.page
            box, middle = (INSET, top, LIST, ENTRY - 4), top + ENTRY / 2 - 2
            if is_open:
                sheet.box(box, "accent_dim")
            if page.glyph:
                sheet.icon(page.glyph, (INSET + 24, middle), 24, "accent")
            else:
                _paint_icon(sheet, featured(page)[0], (INSET + 24, middle))
            style, colour = (Type.STRONG, "text") if is_open else (Type.BODY, "quiet")
            sheet.text(page.title, (INSET + 48, middle), style, colour, room=LIST - 52)
            sheet.spot(box, page.title, partial(self.turn_to, page))

    def _paint_building(self, sheet: Sheet, page: Page) -> None:
        """The demonstration gets the height that the words leave."""
        room = ROOM - (EXAMPLE[0] + 20) * bool(page.example)
        lines = sheet.theme.wrapped(page.text, Type.BODY, room)
        words = max(len(lines) * LINE, EXAMPLE[1] * bool(page.example))
        top = HEIGHT - INSET - words - _RULED - ROW * len(featured(page))
        self.stage = (LEFT, TOP, ROOM, top - PAD - TOP)
        for kind in featured(page):
            _paint_icon(sheet, kind, (LEFT + 18, top + ROW / 2))
            sheet.text(kind.title, (LEFT + 46, top + 13), Type.STRONG)
            if kind.name in self._locked:
                after = LEFT + 56 + sheet.theme.width(kind.title, Type.STRONG)
                way = _lock_words(self._campaign, kind).upper()
                sheet.text(way, (after, top + 14), Type.CAPTION, "caution")
            pace = rate(kind, self._belt_speed, self._upgrades)
            sheet.text(pace, (LEFT + ROOM, top + 13), Type.BODY, "accent", align=1)
            sheet.text(kind.description, (LEFT + 46, top + 32), Type.SMALL, "quiet", room=ROOM - 46)
            top += ROW
        sheet.box((LEFT, top + 6, ROOM, 1), "edge", radius=0)
        top += _RULED
        sheet.lines(lines, (LEFT, top + LINE / 2), colour="text")
        if page.example:
            box = (LEFT + ROOM - EXAMPLE[0], top + 2, *EXAMPLE)
            sheet.box(box, "raised")
            paint_example(sheet, page.example, box)


@cache
def featured(page: Page) -> list[Kind]:
    """List the page's kinds that stand in its demonstration, once for each title."""
    assert page.demonstration
    layout = layout_of(page.demonstration)
    standing = {KINDS[number].art for number in layout.rows["kind"]}
    kinds = (k for k in kinds_in_use() if page_of(k) is page and (k.name in standing or k.fixed))
    by_title: dict[str, Kind] = {}
    for kind in kinds:
        by_title.setdefault(kind.title, kind)
    return list(by_title.values())


def _lock_words(played: Campaign, kind: Kind) -> str:
    goal = played.unlocker_of(kind.name)
    return f"Locked until “{goal.title}”" if goal else "Sandbox only"


def _paint_icon(sheet: Sheet, kind: Kind, centre: Point) -> None:
    if kind.setting == Setting.TEXT:  # its art is an empty plate
        sheet.text("Aa", centre, Type.HEADING, "quiet", align=0.5)
    else:
        sheet.picture(kind_icon(kind.name, sheet.theme.px(32)), centre)


@lru_cache(maxsize=1)
def _mount(size: Pixel, radius: int) -> pygame.Surface:
    """Laid over a picture, the mount rounds the corners and draws an edge."""
    hole = rounded(size, radius, "text").copy()
    hole.fill((0, 0, 0, 255), special_flags=pygame.BLEND_RGBA_MULT)
    mount = pygame.Surface(size, pygame.SRCALPHA)
    mount.fill(rgb("panel"))
    mount.blit(hole, special_flags=pygame.BLEND_RGBA_SUB)
    mount.blit(rounded(size, radius, "", "edge"))
    mount.set_alpha(255, pygame.RLEACCEL)
    return mount
