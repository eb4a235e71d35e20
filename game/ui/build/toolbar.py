"""The toolbar, and the row of variants that opens above it."""

import math
from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

import pygame

from game.campaign.goals import Campaign
from game.campaign.reading import campaign
from game.campaign.standing import Standing
from game.catalog.kind import MINE, Kind, Logic, Setting
from game.planning.lines import LINE_OF
from game.planning.toolset import (
    GROUPS,
    SHELVES,
    Group,
    climb,
    group_of,
    kind_named,
    rate,
    shelf_of,
    stands_below,
)
from game.render.icons import kind_icon
from game.ui.build.builder import Builder
from game.ui.build.library_items import Item, LibraryItems, title_of
from game.ui.build.library_shelf import FAVOURITES, paint_favourite
from game.ui.framework.context import Context
from game.ui.framework.feature import Feature
from game.ui.input.keys import SLOTS, Action, bindings, printed_name
from game.ui.sound import speaker
from game.ui.sound.cues import Cue
from game.ui.widgets.panel import Anchor, Panel, Pixel
from game.ui.widgets.sheet import PAD, Act, Box, Sheet, Tip
from game.ui.widgets.theme import Theme, Type
from game.ui.words.goals import lock_words
from game.world.upgrades import Upgrades

SLOT = 54
VARIANT = 42
SPACE = 6
TAB = 60
STAR = 24
WIDTH = TAB + len(SLOTS) * (SLOT + SPACE) + SPACE + 4 + STAR

ONLY_BELOW = "Only drills, shafts, and level trunks and mains can be built in the mine."

Rules = tuple[int, Upgrades, frozenset[str], bool]
"""The rules are the belt speed, the upgrades, the locked kinds, and whether this is the mine."""
Shown = tuple[str, Group | None, tuple[str, ...], Rules, frozenset[str], tuple[Item, ...]]


class Toolbar(Panel[Shown], Feature):
    anchor = Anchor.BOTTOM

    def __init__(self, context: Context, builder: Builder, items: LibraryItems) -> None:
        standing, self._items = context.game.standing, items
        self.builder, self.belt_speed = builder, standing.belt_speed
        self.upgrades, builder.locked = standing.upgrades, standing.locked
        self._context, self._campaign = context, standing.campaign or campaign()
        self._shelf = next(iter(SHELVES))
        self._faces = {group: group[0] for group in GROUPS}
        self._is_below = False
        self._new = frozenset[str]()
        """These kinds were just unlocked, and their slot has not been opened since."""

    @property
    def rules(self) -> Rules:
        return self.belt_speed, self.upgrades, self.builder.locked, self._is_below

    def panels(self) -> list[Panel[Any]]:
        return [self, Variants(self, lambda: self._context.app.mouse)]

    def acts(self) -> dict[Action, Act]:
        return {action: partial(self.choose, slot) for slot, action in enumerate(SLOTS)}

    def advance(self, seconds: float) -> None:
        """In the mine its own shelf opens, and what cannot be built there is put down."""
        was_below, self._is_below = self._is_below, self._context.game.camera.floor == MINE
        if self._is_below and (hand := self.builder.hand) and not hand.goes_below:
            self.builder.drop()
            if was_below:
                self._refuse_below()
        if self._is_below and not was_below and (drills := group_of("drill")):
            self._shelf = shelf_of(drills)

    def refuse(self, kind: str, what: str = "") -> None:
        """Tell the player that a kind is locked, or that `what` is locked along with it."""
        way = lock_words(self._campaign, kind)
        self._context.notice.warn(f"{what or kind_named(kind).title} is locked. {way}")
        speaker.play(Cue.REFUSE)

    def adopt(self, standing: Standing) -> None:
        if unlocked := self.builder.locked - standing.locked:
            self._new |= unlocked
            for group in GROUPS:
                self._show(next((n for n in group if n in unlocked), self._faces[group]))
        self.belt_speed, self.builder.locked = standing.belt_speed, standing.locked
        self.upgrades = standing.upgrades

    def offered(self, group: Group) -> list[str]:
        """A campaign leaves out what it will never unlock."""
        locked = self.builder.locked
        return [name for name in group if name not in locked or self._campaign.unlocker_of(name)]

    def held_group(self) -> Group | None:
        return group_of(self.builder.tool.kind) if self.builder.tool else None

    def shelf(self) -> str:
        """The open shelf follows what is taken up, also with the pipette."""
        if group := self.held_group():
            self._shelf = shelf_of(group)
        return self._shelf

    def open_shelf(self, name: str) -> None:
        if name != self.shelf() and self.builder.tool:
            self.builder.drop()
        self._shelf = name

    def turn(self, steps: int) -> None:
        """The key passes the favourites by while there are none."""
        names = [*SHELVES, FAVOURITES]
        if not self._items.favourites and self.shelf() != FAVOURITES:
            names.pop()
        self.open_shelf(names[(names.index(self.shelf()) + steps) % len(names)])

    def choose(self, slot: int) -> None:
        """Take up a slot's building. Choosing it again goes on to its next variant."""
        if self.shelf() == FAVOURITES:
            for item in self._items.favourites[slot : slot + 1]:
                self._take(item)
            return
        groups = SHELVES[self.shelf()]
        if slot >= len(groups):
            return
        if self.held_group() == groups[slot]:
            self.cycle(1)
        else:
            self.choose_variant(self._face(groups[slot]))

    def cycle(self, steps: int) -> None:
        if self.builder.tool and (group := self.held_group()):
            names = [name for name in group if not self._is_barred(name)]
            place = names.index(kind_named(self.builder.tool.kind).art)
            self.choose_variant(names[(place + steps) % len(names)])

    def choose_variant(self, name: str) -> None:
        if name in self.builder.locked:
            self.refuse(name)
            return
        if self._is_barred(name):
            self._refuse_below()
            return
        self.builder.hold(name)
        self._new = self._new.difference(group_of(name) or ())
        self._show(name)

    def shows(self) -> Shown:
        shelf, held, tool = self.shelf(), self.held_group(), self.builder.tool
        groups = SHELVES.get(shelf, ())
        faces = (tool.kind if tool and g == held else self._face(g) for g in groups)
        favourites = self._items.favourites if shelf == FAVOURITES else ()
        return shelf, held, tuple(faces), self.rules, self._new, favourites

    def paint(self, theme: Theme, shown: Shown) -> Sheet:
        shelf, held, faces, _, new, favourites = shown
        sheet = Sheet(theme, WIDTH, SLOT + 2 * SPACE + 4)
        self._paint_tabs(sheet, shelf)
        if shelf == FAVOURITES:
            self._paint_favourites(sheet, favourites)
            return sheet
        for slot, (group, face) in enumerate(zip(SHELVES[shelf], faces, strict=True)):
            left, top = TAB + SPACE + 2 + slot * (SLOT + SPACE), SPACE + 2
            act = self.builder.drop if group == held else partial(self.choose, slot)
            self.paint_slot(sheet, (left, top, SLOT, SLOT), kind_named(face), group == held, act)
            colour = "accent" if group == held else "quiet"
            _paint_key(sheet, slot, left, top, colour)
            if new.intersection(group):
                sheet.box((left + SLOT - 31, top - 4, 34, 15), "accent", radius=5)
                sheet.text("NEW", (left + SLOT - 14, top + 3), Type.CAPTION, "on_accent", 0.5)
        return sheet

    def paint_slot(self, sheet: Sheet, box: Box, kind: Kind, held: bool, act: Act) -> None:
        left, top, size, _ = box
        sheet.box(box, "accent_dim" if held else "well", "accent" if held else "")
        centre = left + size / 2, top + size / 2
        if kind.name in self.builder.locked:
            sheet.picture(_faded(kind.name, sheet.theme.px(size * 0.5 + 11)), centre)
            sheet.icon("lock", centre, size * 0.2 + 7, "quiet")
            way = lock_words(self._campaign, kind.name)
            sheet.spot(box, kind.name, act, Tip(kind.title, (kind.description, way)))
            return
        if self._is_barred(kind.name):
            sheet.picture(_faded(kind.name, sheet.theme.px(size * 0.5 + 11)), centre)
            sheet.spot(box, kind.name, act, Tip(kind.title, (kind.description, ONLY_BELOW)))
            return
        if kind.setting == Setting.TEXT:  # its art is an empty plate
            sheet.text("Aa", centre, Type.HEADING, "quiet", align=0.5)
        else:
            sheet.picture(kind_icon(kind.name, sheet.theme.px(size * 0.5 + 11)), centre)
        if tag := _tag(kind):
            sheet.box((left + size - 19, top + size - 14, 18, 13), "panel", radius=4)
            sheet.text(tag, (left + size - 10, top + size - 8), Type.CAPTION, align=0.5)
        lines = tuple(filter(None, (kind.description, rate(kind, self.belt_speed, self.upgrades))))
        sheet.spot(box, kind.name, act, Tip(kind.title, lines))

    def _paint_tabs(self, sheet: Sheet, shown: str) -> None:
        height = (sheet.height - 2 * SPACE) / len(SHELVES)
        for row, (name, groups) in enumerate(SHELVES.items()):
            box = SPACE, SPACE + row * height, TAB - 4, height
            kinds = {kind for group in groups for kind in group}
            ink = "edge" if all(map(self._is_barred, kinds)) else "quiet"
            if name == shown:
                sheet.box(box, "raised", radius=5)
                ink = "text"
            elif kinds & self._new:
                sheet.box(box, "accent", radius=5)
                ink = "on_accent"
            sheet.text(name, (SPACE + box[2] / 2, box[1] + height / 2), Type.CAPTION, ink, 0.5)
            tip = Tip(name, action=Action.SHELF)
            sheet.spot(box, name, partial(self.open_shelf, name), tip)
        star = WIDTH - STAR - SPACE, SPACE + 2, STAR, SLOT
        if shown == FAVOURITES:
            sheet.box(star, "raised", radius=5)
        glyph, ink = ("star-full", "accent") if shown == FAVOURITES else ("star", "quiet")
        tip = Tip(FAVOURITES, action=Action.SHELF)
        sheet.icon_button(star, glyph, partial(self.open_shelf, FAVOURITES), tip, ink)

    def _paint_favourites(self, sheet: Sheet, favourites: tuple[Item, ...]) -> None:
        for slot, item in enumerate(favourites):
            left, top = TAB + SPACE + 2 + slot * (SLOT + SPACE), SPACE + 2
            kind, act = self._items.lock_on(item), partial(self._take, item)
            lock = kind and lock_words(self._campaign, kind)
            paint_favourite(sheet, (left, top, SLOT, SLOT), item, act, self.belt_speed, lock)
            _paint_key(sheet, slot, left, top, "quiet")
        if not favourites:
            words = "Give a card of the library a star, and it is kept here."
            sheet.text(words, (TAB + 20, sheet.height / 2), colour="quiet")
            box = WIDTH - STAR - 174, sheet.height / 2 - 18, 160, 36
            sheet.button(box, "Open the library", partial(self._context.perform, Action.LIBRARY))

    def _take(self, item: Item) -> None:
        if kind := self._items.lock_on(item):
            self.refuse(kind, title_of(item))
        else:
            self._items.take(item)

    def _show(self, name: str) -> None:
        """A shelf's line is wanted too often to hide behind one of its variants."""
        group = group_of(name)
        if group and not (group[0] in LINE_OF and group == SHELVES[shelf_of(group)][0]):
            self._faces[group] = name

    def _is_barred(self, name: str) -> bool:
        return name in self.builder.locked or (self._is_below and not stands_below(name))

    def _refuse_below(self) -> None:
        self._context.notice.warn(ONLY_BELOW)
        speaker.play(Cue.REFUSE)

    def _face(self, group: Group) -> str:
        if self._is_below and self._is_barred(self._faces[group]):
            return min(group, key=self._is_barred)
        if self._faces[group] in self.builder.locked:
            return _soonest(self._campaign, group)
        return self._faces[group]


class Variants(Panel[tuple[Kind, Rules, bool]]):
    """Names and explains the building in hand, and offers the others of its group.

    Only its buttons take the mouse. The rest steps aside for a mouse that is aiming at the map.
    """

    anchor = Anchor.BOTTOM

    def __init__(self, toolbar: Toolbar, mouse: Callable[[], Pixel | None]) -> None:
        self._toolbar, self._mouse = toolbar, mouse

    def shows(self) -> tuple[Kind, Rules, bool] | None:
        builder, mouse = self._toolbar.builder, self._mouse()
        if not builder.tool or builder.is_drawing:  # a drag may run under it
            return None
        is_aside = bool(mouse and self.rect.collidepoint(mouse) and not self.catches(mouse))
        return kind_named(builder.tool.kind), self._toolbar.rules, is_aside

    def catches(self, pixel: Pixel) -> bool:
        buttons = [spot.rect for spot in self.spots()]
        return bool(buttons) and buttons[0].unionall(buttons).collidepoint(pixel)

    def paint(self, theme: Theme, shown: tuple[Kind, Rules, bool]) -> Sheet:
        kind, (belt_speed, upgrades, *_), is_aside = shown
        variants = self._toolbar.offered(group_of(kind.name) or ())
        variants = variants if len(variants) > 1 else []
        height = 52 + (VARIANT + SPACE if variants else 0)
        sheet = Sheet(theme, WIDTH, height, "", "") if is_aside else Sheet(theme, WIDTH, height)
        if not is_aside:
            sheet.text(kind.title, (PAD, 17), Type.STRONG)
            pace = rate(kind, belt_speed, upgrades)
            sheet.text(pace, (WIDTH - PAD, 17), Type.SMALL, "accent", align=1)
            sheet.text(kind.description, (PAD, 36), Type.SMALL, "quiet", room=WIDTH - 2 * PAD)
        for place, name in enumerate(variants):
            box = (SPACE + 2 + place * (VARIANT + 1.6), 50, VARIANT, VARIANT)
            act = partial(self._toolbar.choose_variant, name)
            self._toolbar.paint_slot(sheet, box, kind_named(name), name == kind.art, act)
        return sheet


@lru_cache(maxsize=64)
def _soonest(played: Campaign, group: Group) -> str:
    """Find the group's kind that the campaign unlocks first."""
    order = (*played.start, *(kind for goal in played.goals for kind in goal.unlocks))
    return next((kind for kind in order if kind in group), group[0])


def _tag(kind: Kind) -> str:
    """Give the label that tells apart kinds whose icons are alike."""
    if kind.logic == Logic.DISPLAY and len(kind.tiles) > 1:
        return f"×{math.isqrt(len(kind.tiles))}"
    return f"{climb(kind):+}" if climb(kind) else ""


def _faded(name: str, size: int) -> pygame.Surface:
    image = kind_icon(name, size).copy()
    image.fill((255, 255, 255, 44), special_flags=pygame.BLEND_RGBA_MULT)
    return image


def _paint_key(sheet: Sheet, slot: int, left: float, top: float, ink: str) -> None:
    if keys := bindings[SLOTS[slot]]:
        sheet.text(printed_name(keys[0]), (left + 4, top + 9), Type.CAPTION, ink, room=SLOT - 8)
