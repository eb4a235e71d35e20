"""The card of the module that is held, selected or pointed at."""

from functools import partial
from typing import NamedTuple

import pygame

from game.catalog.kind import STEPS, Carries, Role
from game.catalog.kinds import NUMBER
from game.catalog.schedule import MAX_NAME_LENGTH
from game.errors import InputError
from game.planning.modules.fitted import FittedPaste
from game.planning.modules.grouping import has_ports, make_module
from game.planning.modules.pasting import GridPaste
from game.planning.pointing import Pointer
from game.render.icons import shape_icon
from game.shapes.codes import parse_shape
from game.sim.measure.edge_flows import EdgeFlows
from game.sim.simulation import Simulation
from game.ui.build.builder import Builder
from game.ui.build.module_rates import MOST_LISTED, ModuleRates, Specimen, edge_words, flow_words
from game.ui.factory.asking import Question
from game.ui.factory.edits import EditKind
from game.ui.framework.context import Context
from game.ui.framework.feature import Feature, Frame
from game.ui.framework.floating import Floating
from game.ui.inspect.tester import supplies
from game.ui.widgets.dialogs import Prompt
from game.ui.widgets.paint_box import swatch
from game.ui.widgets.sheet import PAD, Sheet
from game.ui.widgets.theme import COLOURS, Theme, Type
from game.ui.words.figures import counted
from game.world.blocks import block_of
from game.world.commands import Remove
from game.world.layout import Layout
from game.world.modules import modules_in, plates_of, with_plates
from game.world.rig import Rig

WIDTH, _ROW, _PLAN, _BUTTON = 264, 22, 60, 30
_MOST_GOODS = 3
_LINGERING = 0.3
"""A module that the mouse crosses in fewer seconds is not run on the rig."""


class Subject(NamedTuple):
    name: str
    """It is empty for a selection that could be made a module."""
    layout: Layout
    specimen: Specimen | None = None
    rig: Rig = Rig()


class Shown(NamedTuple):
    subject: Subject
    flows: EdgeFlows | str | None
    is_selected: bool


class ModuleCard(Floating[Shown], Feature):
    stays = True

    def __init__(self, context: Context, builder: Builder) -> None:
        super().__init__(context.app, context.board)
        self._game, self._builder = context.game, builder
        self._rates = ModuleRates()
        self._subject = Question[Subject | None](context.game.asker)
        self._shown: Shown | None = None

    def follow(self, frame: Frame) -> None:
        builder, paste = self._builder, self._builder.paste
        is_module = isinstance(paste, GridPaste) and not paste.is_bare
        chosen = paste.layout if paste and is_module else builder.selection
        is_pointing = frame.mouse and not (builder.hand or builder.hovered or chosen)
        subject = None
        if builder.is_dragging or isinstance(paste, FittedPaste):
            self._subject.forget()
        elif chosen:
            subject = self._subject.ask(chosen, partial(_describe, chosen, not paste))
        elif is_pointing and not self._game.camera.is_riding:
            about = block_of(*builder.cell), frame.snapshot.still.revision
            subject = self._subject.ask(about, partial(_describe_at, builder.pointer))
        else:
            self._subject.forget()
        flows = None
        if subject and subject.specimen:
            delay = 0 if chosen else _LINGERING
            flows = self._rates.of(subject.specimen, subject.rig, self._game.belt_speed, delay)
        else:
            self._rates.give_up()
        self.solid = is_selected = bool(chosen and not paste)
        self._shown = subject and Shown(subject, flows, is_selected)

    def close(self) -> None:
        self._rates.close()

    def shows(self) -> Shown | None:
        return self._shown

    def paint(self, theme: Theme, shown: Shown) -> Sheet:
        (name, layout, specimen, rig), flows, is_selected = shown
        if not specimen:
            sheet = Sheet(theme, WIDTH, 46 + _BUTTON + PAD)
            sheet.text("These buildings have ports.", (PAD, 23), Type.SMALL, "quiet")
            box = PAD, 46, WIDTH - 2 * PAD, _BUTTON
            sheet.button(box, "Make a module", partial(self._ask_name, layout, ""), main=True)
            return sheet
        edges, top = specimen.edges[:MOST_LISTED], 2 * PAD + _PLAN
        rows = len(edges) + (len(specimen.edges) > MOST_LISTED) + 1
        foot = top + rows * _ROW + 34
        sheet = Sheet(theme, WIDTH, foot + (_BUTTON + PAD) * is_selected)
        left, (width, height) = 2 * PAD + _PLAN, specimen.stencil.size
        _paint_plan(sheet, specimen)
        sheet.text(name, (left, PAD + 11), Type.STRONG, room=WIDTH - left - PAD)
        size = f"{width} × {height} block{'s' * (width * height > 1)}"
        sheet.lines([size, counted(layout.count)], (left, PAD + 31), Type.SMALL)
        sheet.text("ON THE RIG", (PAD, top + 8), Type.CAPTION, "quiet")
        sheet.text("A MINUTE", (WIDTH - PAD, top + 8), Type.CAPTION, "quiet", 1)
        for row, edge in enumerate(edges, 1):
            middle = top + 8 + row * _ROW
            sheet.text(edge_words(edge, specimen), (PAD, middle), Type.SMALL)
            rate = flow_words(edge, flows) if isinstance(flows, EdgeFlows) else "…" * (not flows)
            sheet.text(rate, (WIDTH - PAD, middle), Type.STRONG, align=1)
        if more := len(specimen.edges[MOST_LISTED:]):
            sheet.text(
                f"and {more:,} more", (PAD, top + 8 + (rows - 1) * _ROW), Type.SMALL, "quiet"
            )
        _paint_goods(sheet, foot - 22, specimen, rig, flows)
        if is_selected:
            half = (WIDTH - 3 * PAD) / 2
            sheet.button(
                (PAD, foot, half, _BUTTON), "Rename", partial(self._ask_name, layout, name)
            )
            sheet.button(
                (2 * PAD + half, foot, half, _BUTTON), "Ungroup", partial(self._part, layout)
            )
        return sheet

    def _ask_name(self, layout: Layout, name: str) -> None:
        def accept(text: str) -> None:
            if not text.strip():
                raise InputError("a module needs a name")
            with_plates(layout, text)  # one that is too large is refused here
            self._builder.edits.run(EditKind.CHANGE, partial(make_module, layout, text.strip()))
            self._builder.selector.refresh()

        advice = "A click then selects all of it, and a copy joins the trunks beside it."
        self._app.ask(Prompt("Name the module", advice, name, accept, MAX_NAME_LENGTH))

    def _part(self, layout: Layout) -> None:
        self._builder.edits.submit(EditKind.CHANGE, Remove(plates_of(layout)))
        self._builder.selector.refresh()


def _describe_at(pointer: Pointer, sim: Simulation) -> Subject | None:
    return _describe(pointer.module(sim.world), True, sim)


def _describe(layout: Layout, stands: bool, sim: Simulation) -> Subject | None:
    """A module that `stands` is measured with what its own fields give."""
    world, modules = sim.world, list(modules_in(layout))
    if len(modules) != 1:
        may_be_one = stands and not world.locked[NUMBER["module"]] and has_ports(layout)
        return Subject("", layout) if may_be_one else None
    rig = Rig(world.rig.feeds, world.rig.paints) if world.rig else Rig()
    rig = supplies(layout, world.terrain, rig) if stands and world.terrain else rig
    return Subject(modules[0].name, layout, Specimen.of(layout), rig)


def _paint_plan(sheet: Sheet, specimen: Specimen) -> None:
    """Draw its blocks, with an arrow at each port."""
    size, scale = specimen.stencil.size, sheet.theme.px(100) / 100
    pitch = (_PLAN - 20) / max(size)
    left, top = (PAD + (_PLAN - pitch * blocks) / 2 for blocks in size)
    for x, y in specimen.stencil.outline.ground:
        sheet.box(
            (left + x * pitch, top + y * pitch, pitch, pitch), "edge", radius=min(pitch / 5, 4)
        )
    for (x, y), (side, _), carries, role in specimen.edges:
        out = pygame.Vector2(STEPS[side])
        middle = pygame.Vector2(left, top) + pygame.Vector2(x + 0.5, y + 0.5) * pitch
        middle += out * (pitch / 2 + 5)
        tip = out * (4 if role == Role.OUT else -4)
        corners = [
            (middle + by) * scale for by in (tip, tip.rotate(90) - tip, tip.rotate(-90) - tip)
        ]
        colour = COLOURS["caution" if carries == Carries.MAIN else "accent"]
        pygame.draw.polygon(sheet.image, colour, corners)
        pygame.draw.aalines(sheet.image, colour, True, corners)


def _paint_goods(
    sheet: Sheet, middle: float, specimen: Specimen, rig: Rig, flows: EdgeFlows | str | None
) -> None:
    """Show what the rig fed, and what came out."""
    if not isinstance(flows, EdgeFlows):
        words, colour = flows or "Running on the rig…", "danger" if flows else "quiet"
        sheet.text(words, (PAD, middle), Type.SMALL, colour, room=WIDTH - 2 * PAD)
        return
    fed = {
        (rig.paints if edge.carries == Carries.MAIN else rig.feeds)[edge.arm.side]: None
        for edge in specimen.edges
        if edge.role == Role.IN
    }
    left: float = PAD
    for words, goods in (("Fed", [*fed]), ("Gives", [*flows.trial.delivered, *flows.trial.paint])):
        if goods:
            sheet.text(words, (left, middle), Type.SMALL, "quiet")
            left += sheet.theme.width(words, Type.SMALL) + 6
        for each in goods[:_MOST_GOODS]:
            if len(each) == 1:
                swatch(sheet, (left + 4, middle - 9, 18, 18), each, 9)
            else:
                sheet.picture(
                    shape_icon(parse_shape(each), sheet.theme.px(26)), (left + 13, middle)
                )
            left += 28
        left += 10 * bool(goods)
