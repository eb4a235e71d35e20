"""The toolbar, and the row of variants that opens above it."""

from functools import partial

from game.catalog.kind import Kind, Setting
from game.render.icons import kind_icon
from game.ui.builder import Builder
from game.ui.offer import GROUPS, Group, climb, group_of, kind_named, purpose, rate
from game.ui.panel import Anchor, Panel
from game.ui.sheet import PAD, Act, Box, Sheet, Tip
from game.ui.theme import Theme, Type

SLOT = 60
VARIANT = 42
SPACE = 6
WIDTH = len(GROUPS) * (SLOT + SPACE) + SPACE + 4


class Toolbar(Panel[tuple[Group | None, tuple[str, ...]]]):
    anchor = Anchor.BOTTOM

    def __init__(self, builder: Builder, belt_speed: int) -> None:
        self.builder, self.belt_speed = builder, belt_speed
        self._faces = {group: group[0] for group in GROUPS}

    def held_group(self) -> Group | None:
        return group_of(self.builder.tool.kind) if self.builder.tool else None

    def choose(self, slot: int) -> None:
        """Take up a slot's building. Choosing it again goes on to its next variant."""
        if slot >= len(GROUPS):
            return
        if self.held_group() == GROUPS[slot]:
            self.cycle(1)
        else:
            self.choose_variant(self._faces[GROUPS[slot]])

    def cycle(self, steps: int) -> None:
        if self.builder.tool and (group := self.held_group()):
            place = group.index(kind_named(self.builder.tool.kind).art)
            self.choose_variant(group[(place + steps) % len(group)])

    def choose_variant(self, name: str) -> None:
        self.builder.hold(name)
        # The belt is wanted too often to hide behind whichever of its variants was used last.
        if (group := self.held_group()) and group != GROUPS[0]:
            self._faces[group] = name

    def shows(self) -> tuple[Group | None, tuple[str, ...]]:
        held, tool = self.held_group(), self.builder.tool
        faces = {**self._faces, held: tool.kind} if held and tool else self._faces
        return held, tuple(faces.values())

    def paint(self, theme: Theme, shown: tuple[Group | None, tuple[str, ...]]) -> Sheet:
        held, faces = shown
        sheet = Sheet(theme, WIDTH, SLOT + 2 * SPACE + 4)
        for slot, (group, face) in enumerate(zip(GROUPS, faces, strict=True)):
            left, top = SPACE + 2 + slot * (SLOT + SPACE), SPACE + 2
            act = self.builder.drop if group == held else partial(self.choose, slot)
            self.paint_slot(sheet, (left, top, SLOT, SLOT), kind_named(face), group == held, act)
            colour = "accent" if group == held else "quiet"
            sheet.text(str((slot + 1) % 10), (left + 4, top + 9), Type.CAPTION, colour)
        return sheet

    def paint_slot(self, sheet: Sheet, box: Box, kind: Kind, held: bool, act: Act) -> None:
        left, top, size, _ = box
        sheet.box(box, "accent_dim" if held else "well", "accent" if held else "")
        centre = left + size / 2, top + size / 2
        if kind.setting == Setting.TEXT:  # its art is an empty plate
            sheet.text("Aa", centre, Type.HEADING, "quiet", align=0.5)
        else:
            sheet.picture(kind_icon(kind.name, sheet.theme.px(size * 0.5 + 11)), centre)
        if floors := climb(kind):
            sheet.box((left + size - 19, top + size - 14, 18, 13), "panel", radius=4)
            sheet.text(f"{floors:+}", (left + size - 10, top + size - 8), Type.CAPTION, align=0.5)
        lines = tuple(filter(None, (purpose(kind), rate(kind, self.belt_speed))))
        sheet.spot(box, kind.name, act, Tip(kind.title, lines))


class Variants(Panel[Kind]):
    """Names and explains the building in hand, and offers the others of its group."""

    anchor = Anchor.BOTTOM

    def __init__(self, toolbar: Toolbar) -> None:
        self._toolbar = toolbar

    def shows(self) -> Kind | None:
        builder = self._toolbar.builder  # it makes way for a drag, which may run under it
        return kind_named(builder.tool.kind) if builder.tool and not builder.is_drawing else None

    def paint(self, theme: Theme, shown: Kind) -> Sheet:
        variants = group_of(shown.name) or ()
        sheet = Sheet(theme, WIDTH, 52 + (VARIANT + SPACE if variants else 0))
        pace = rate(shown, self._toolbar.belt_speed)
        sheet.text(shown.title, (PAD, 17), Type.STRONG)
        sheet.text(pace, (WIDTH - PAD, 17), Type.SMALL, "accent", align=1)
        sheet.text(purpose(shown), (PAD, 36), Type.SMALL, "quiet", room=WIDTH - 2 * PAD)
        for place, name in enumerate(variants):
            box = (SPACE + 2 + place * (VARIANT + 1.6), 50, VARIANT, VARIANT)
            act = partial(self._toolbar.choose_variant, name)
            self._toolbar.paint_slot(sheet, box, kind_named(name), name == shown.art, act)
        return sheet
