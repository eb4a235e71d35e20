"""The colours, type scale and basic forms that every panel shares.

Panels are laid out in design units, which are points in a 1280x720 window.
"""

import json
from bisect import bisect
from dataclasses import dataclass
from enum import Enum
from functools import lru_cache
from importlib.resources import files
from io import BytesIO

import pygame

from game.render.art.lettering import Lettering, lettering

THEME = json.loads((files("game.assets") / "theme.json").read_bytes())
COLOURS: dict[str, str] = THEME["defaults"]["colours"]
LEAST_ROOM = (1100, 660)
"""All panels fit into so many design units without touching."""


class Type(Enum):
    """The type scale: a size in design units, and a weight."""

    SMALL = (12, "Regular")
    CAPTION = (11, "Bold")
    BODY = (14, "Regular")
    STRONG = (14, "Bold")
    HEADING = (20, "Bold")
    TITLE = (52, "Bold")


@dataclass(frozen=True)
class Theme:
    scale: float
    """A design unit is so many pixels."""
    edition: int = 0
    """Panels show keys and shapes as the settings have them, so each change repaints them all."""
    density: float = 1.0
    """A point is so many pixels, which is more than 1 on a scaled desktop."""

    @classmethod
    def for_window(
        cls,
        size: tuple[int, int],
        scale: float | None = None,
        edition: int = 0,
        density: float = 1.0,
    ) -> "Theme":
        """Panels grow more slowly than the window up to 1080p, and in step with it beyond.

        A `scale` that the player has chosen is used instead, as far as there is room for it.
        """
        fitting = min(size[0] / LEAST_ROOM[0], size[1] / LEAST_ROOM[1])
        wanted = scale * density if scale else max(density, size[1] / 864)
        return cls(max(0.5, int(min(fitting, wanted) * 16) / 16), edition, density)

    def px(self, units: float) -> int:
        return round(units * self.scale)

    def font(self, style: Type) -> Lettering:
        size, weight = style.value
        return lettering(weight, self.px(size))

    def width(self, text: str, style: Type) -> float:
        return self.font(style).size(text)[0] / self.scale

    def lettering(self, text: str, style: Type, colour: str) -> pygame.Surface:
        return _written(self.font(style), text, colour)

    def shortened(self, text: str, style: Type, room: float) -> str:
        if self.width(text, style) <= room:
            return text
        return text[: self._fitting(text, style, room - self.width("…", style))].rstrip() + "…"

    def wrapped(self, text: str, style: Type, room: float, most: int = 8) -> list[str]:
        lines: list[str] = []
        while self.width(text, style) > room and len(lines) < most - 1:
            end = max(1, self._fitting(text, style, room))
            end = text.rfind(" ", 1, end + 1) + 1 or end
            lines.append(text[:end].rstrip())
            text = text[end:]
        return [*lines, self.shortened(text, style, room)]

    def _fitting(self, text: str, style: Type, room: float) -> int:
        """Count how many of the first characters fit."""
        return bisect(range(1, len(text) + 1), room, key=lambda n: self.width(text[:n], style))


def first_window_size(desktop: tuple[int, int]) -> tuple[int, int]:
    """The window takes most of a large desktop, and of a small one all but room for a title bar and
    a task bar."""
    width, height = desktop
    return min(max(width * 5 // 6, 1280), width), min(max(height * 5 // 6, 720), height - 60)


@lru_cache(maxsize=128)
def rounded(size: tuple[int, int], radius: int, fill: str, edge: str = "") -> pygame.Surface:
    """Make a box with smooth corners. Its colours are names from the theme, or empty for none."""
    width, height = max(size[0], 1), max(size[1], 1)
    line = max(1, radius // 7) if edge else 0
    return _drawn(
        f'<svg width="{width}" height="{height}"><rect x="{line / 2}" y="{line / 2}" '
        f'width="{width - line}" height="{height - line}" rx="{radius}" stroke-width="{line}" '
        f'fill="{COLOURS.get(fill, "none")}" stroke="{COLOURS.get(edge, "none")}"/></svg>'
    )


@lru_cache(maxsize=128)
def icon(name: str, size: int, colour: str = "") -> pygame.Surface:
    source = BytesIO((files("game.assets") / "icons" / f"{name}.svg").read_bytes())
    image = pygame.image.load_sized_svg(source, (size, size)).convert_alpha()
    if colour:
        image.fill(COLOURS[colour], special_flags=pygame.BLEND_RGB_MULT)
    return image


def _drawn(svg: str) -> pygame.Surface:
    return pygame.image.load(BytesIO(svg.encode()), "box.svg").convert_alpha()


@lru_cache(maxsize=512)
def _written(font: Lettering, text: str, colour: str) -> pygame.Surface:
    return font.render(text, COLOURS[colour])


def rgb(name: str) -> tuple[int, int, int]:
    red, green, blue, _ = pygame.Color(COLOURS[name])
    return red, green, blue
