"""A burst of small pictures, for something that has been won."""

import math
from collections.abc import Sequence

import pygame

from game.render.target.window import Window
from game.ui.widgets.theme import Theme

SECONDS = 1.6
_GOLDEN = (5**0.5 - 1) / 2


def draw_sparks(
    window: Window,
    theme: Theme,
    pictures: Sequence[pygame.Surface],
    centre: tuple[float, float],
    age: float,
    size: float = 1,
) -> None:
    """They are drawn as they are `age` seconds after the burst. A larger one has more of them."""
    if not 0 <= (share := age / SECONDS) < 1:
        return
    sparks, count = [picture.copy() for picture in pictures], round(18 * size)
    for spark in sparks:
        spark.set_alpha(round(255 * (1 - share**3)))
    for number in range(count):
        reach = theme.px((70 + 130 * (number * _GOLDEN % 1)) * size) * (1 - (1 - share) ** 3)
        flown = pygame.Vector2(reach, 0).rotate_rad(math.tau * number / count)
        spark, fall = sparks[number % len(sparks)], theme.px(110 * size) * share**2
        window.blit(spark, spark.get_rect(center=(centre[0] + flown.x, centre[1] + flown.y + fall)))
