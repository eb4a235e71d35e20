"""Marks the modules' open inlets while a trunk or a main is in hand, since from afar none shows."""

from functools import lru_cache, partial

import pygame

from game.catalog.kind import BLOCK, MINE, STEPS, Carries, Role
from game.planning.starter.meanings import meanings_of
from game.planning.trunks.block_map import BlockMap
from game.render.target.window import Window
from game.sim.simulation import Simulation
from game.ui.build.builder import Builder
from game.ui.factory.asking import Question
from game.ui.framework.context import Context
from game.ui.framework.feature import Feature, Frame
from game.ui.widgets.sheet import Sheet
from game.ui.widgets.theme import COLOURS, Theme, Type
from game.world.area import Area
from game.world.blocks import beside, blocks_meeting
from game.world.edges import Edge
from game.world.modules import modules_in

_LEAST_BLOCK = 36
"""From so many design units a block, a sign fits in one."""

Signs = list[tuple[Edge, str]]


class InletSigns(Feature):
    def __init__(self, context: Context, builder: Builder) -> None:
        self.signs: Signs = []
        self._camera, self._builder = context.game.camera, builder
        self._question = Question[Signs](context.game.asker)

    def follow(self, frame: Frame) -> None:
        camera, tool = self._camera, self._builder.tool
        carries = tool.line.carries if tool and tool.line else None
        is_legible = camera.zoom * BLOCK >= _LEAST_BLOCK * frame.theme.scale
        if carries in (Carries.TRUNK, Carries.MAIN) and is_legible and camera.floor != MINE:
            about = blocks_meeting(camera.area()), carries, frame.snapshot.still.revision
            self.signs = self._question.ask(about, partial(_signs_in, camera.area(), carries)) or []
        else:
            self.signs = []
            self._question.forget()

    def draw(self, window: Window, frame: Frame) -> None:
        theme = frame.theme
        for edge, meaning in self.signs:
            out = pygame.Vector2(STEPS[edge.arm.side])
            x, y = (pygame.Vector2(edge.block) + (0.5, 0.5) + out / 2) * BLOCK
            mouth, size = pygame.Vector2(self._camera.to_screen((x, y))), theme.px(7)
            if edge.role == Role.IN:
                arrow = _arrow(edge.arm.side, size)
                window.blit(arrow, [int(at) - 2 * size for at in mouth])
            if meaning:
                word = _word(theme, meaning)
                away = out.elementwise() * pygame.Vector2(word.size) / 2 + out * size * 2
                # An outlet has its tag in front of it, so its word goes inside.
                centre = mouth + away if edge.role == Role.IN else mouth - away + out * size
                window.blit(word, word.get_rect(center=centre))


def _signs_in(area: Area, carries: Carries, simulation: Simulation) -> Signs:
    """An outlet is listed only if it has a meaning."""
    world, blocks = simulation.world, BlockMap(simulation.world)
    modules = modules_in(world.layout_of(world.blocks_in(area, range(1))))
    own = {block for plated in modules.values() for block in plated}
    around = {beside(block, side) for block in own for side in range(4)} - own
    blocks.survey(around)
    inlets = (port for block in around for port in blocks.ports_facing(block))
    signs = {port: "" for port in inlets if port.role == Role.IN}
    for module in modules:
        signs |= {edge: word for edge, word in meanings_of(module).items() if blocks.has(edge)}
    return sorted(
        (edge, word)
        for edge, word in signs.items()
        if edge.carries == carries and not blocks.is_linked(edge)
    )


@lru_cache(maxsize=16)
def _word(theme: Theme, word: str) -> pygame.Surface:
    width = theme.width(word, Type.CAPTION) + 10
    sheet = Sheet(theme, width, 18, "", "")
    sheet.box((0, 0, width, 18), "panel", "edge", 9)
    sheet.text(word, (width / 2, 9), Type.CAPTION, "accent", 0.5)
    return sheet.image


@lru_cache(maxsize=8)
def _arrow(side: int, size: int) -> pygame.Surface:
    """It points from a side to the image's middle."""
    image, out = pygame.Surface((4 * size,) * 2, pygame.SRCALPHA), pygame.Vector2(STEPS[side])
    tip = pygame.Vector2(2 * size, 2 * size)
    back, across = tip + out * size * 1.6, out.rotate(90) * size
    pygame.draw.polygon(image, COLOURS["accent"], (tip, back + across, back - across))
    return image
