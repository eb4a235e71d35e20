"""An OpenGL context, with the programs and tables that every picture on it shares."""

import re
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from enum import Enum
from functools import cached_property, partial
from typing import NamedTuple

import moderngl

from game.render.gpu.shaders import PROGRAMS, source_of
from game.render.gpu.tables import Table, allocating, clear_flags, new_texture
from game.render.target.back_end import Size
from game.render.target.window import Box

CHECKS_APART = 1.0
"""Seconds. Asking for errors waits for the driver's own thread, so not every frame does."""
_IMITATIONS = re.compile(
    "llvmpipe|softpipe|swrast|swr|software|swiftshader|basic render|gdi generic", re.IGNORECASE
)
"""The names of drivers that draw on the processor, far more slowly than the software back end."""


class Sheet(NamedTuple):
    """Pixels to draw in. Each has a colour, and its level as a depth."""

    framebuffer: moderngl.Framebuffer
    size: Size
    is_upside_down: bool = False
    """A desktop's window has its first row at the bottom. Every other sheet has it at the top."""


class Depth(Enum):
    """Whether a draw tests the levels, and whether it writes them."""

    IGNORE = "1", False
    SET = "1", True
    TEST = ">=", False
    RAISE = ">=", True


_SAMPLED = Table, moderngl.Texture
OVER = moderngl.ONE, moderngl.ONE_MINUS_SRC_ALPHA
MULTIPLY = moderngl.ZERO, moderngl.SRC_COLOR


class Device:
    def __init__(self, context: moderngl.Context) -> None:
        self.context = context
        self.name: str = context.info["GL_RENDERER"]
        self.fault = ""
        """Why the device can draw no more, if that is so."""
        self.rasterises = True
        """Without this, every call is made but draws nothing, so that a benchmark can time it."""
        self.draw_calls = 0
        self.tables: dict[str, Table] = defaultdict(partial(Table, context))
        # Python may collect an object on any thread, but only this one may delete it.
        context.gc_mode = "context_gc"
        self._place: dict[str, object] = {}
        self._state: object = None
        self._corners: Sheet | None = None
        self._checked = time.monotonic()

    @property
    def is_hardware(self) -> bool:
        return not _IMITATIONS.search(self.name)

    @property
    def uploaded(self) -> int:
        """Counts the bytes that have been sent to the device."""
        return sum(table.uploaded for table in self.tables.values())

    @contextmanager
    def working(self) -> Iterator[None]:
        """An error ends only the drawing. The window's owner sees the fault, and takes software."""
        try:
            yield
        except moderngl.Error as error:
            self.fault = self.fault or " ".join(str(error).split())

    def check(self, at_once: bool = False) -> None:
        """A driver may put off finding a texture's memory until it is used, and then only sets a
        flag. This makes a fault of that, and of a lost context."""
        if at_once or time.monotonic() >= self._checked + CHECKS_APART:
            self._checked = time.monotonic()
            with self.working():
                clear_flags(self.context)

    def sheet(self, size: Size) -> Sheet:
        colours = new_texture(self.context, size, 4, "f1")
        with allocating(self.context, size):
            levels = self.context.depth_texture(size)
        levels.compare_func, levels.filter = "", (moderngl.NEAREST, moderngl.NEAREST)
        return Sheet(self.context.framebuffer(colours, levels), size)

    def corners(self, size: Size) -> Sheet:
        """A sheet of integers that is at least so large, for a survey of the ground."""
        held = self._corners.size if self._corners else (1, 1)
        if not self._corners or size[0] > held[0] or size[1] > held[1]:
            size = max(size[0], held[0]), max(size[1], held[1])
            texture = new_texture(self.context, size, 4, "i4")
            self._corners = Sheet(self.context.framebuffer(texture), size)
        return self._corners

    def aim(self, sheet: Sheet, part: Box, at: tuple[int, int] = (0, 0)) -> None:
        """From now on, draw a part of a picture so that its corner lies `at` a sheet's pixel."""
        (left, top, width, height), (x, y) = part, at
        if sheet.is_upside_down:
            y = sheet.size[1] - y - height
            place = left - x, top + y + height - 1, -1
        else:
            place = left - x, top - y, 1
        sheet.framebuffer.viewport = x, y, width, height
        sheet.framebuffer.use()
        self._place, self._state = {"part": part, "place": place}, None

    def draw(
        self,
        name: str,
        quads: range = range(1),
        depth: Depth = Depth.IGNORE,
        blend: tuple[int, int] | None = None,
        **inputs: object,
    ) -> None:
        """Run a program. Each input is a uniform's value, a table or a texture."""
        corners, uniforms = self._programs[name]
        unit = 0
        for key, value in (self._place | inputs).items():
            if isinstance(value, _SAMPLED):
                value.use(unit)
                value, unit = unit, unit + 1
            if uniforms.get(key) != value:
                uniforms[key] = value
                # A compiler drops the uniforms that a program turns out not to need.
                if uniform := corners.program.get(key, None):
                    uniform.value = value  # type: ignore[union-attr]
        if self._state != (depth, blend):
            self._state, context = (depth, blend), self.context
            discards = 0 if self.rasterises else moderngl.RASTERIZER_DISCARD
            context.enable_only(moderngl.DEPTH_TEST | (moderngl.BLEND if blend else 0) | discards)
            context.depth_func, context.fbo.depth_mask = depth.value
            context.blend_func = blend or OVER
        corners.render(vertices=6 * len(quads) if self.rasterises else 3, first=6 * quads.start)
        self.draw_calls += 1

    def close(self) -> None:
        """What the device holds goes with its context."""
        self.fault = self.fault or "it has been closed"
        self.context.gc_mode = None  # type: ignore[assignment]
        self.context.release()

    @cached_property
    def _programs(self) -> dict[str, tuple[moderngl.VertexArray, dict[str, object]]]:
        """Each has the values that its uniforms hold. None has attributes, since the vertex
        shaders read their quads from tables."""
        sources = {n: (source_of(f"{v}.vert"), source_of(f"{n}.frag")) for n, v in PROGRAMS.items()}
        return {
            name: (self.context.vertex_array(self.context.program(*pair), []), {})
            for name, pair in sources.items()
        }
