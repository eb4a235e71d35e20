"""Keeps the tags that features put on the map from covering each other, or the map's own names."""

from collections.abc import Sequence

import pygame

from game.render.target.window import Window


class Tags:
    """It lasts for one frame. A claimed tag is drawn at once, and offered ones fit round it."""

    def __init__(self, taken: Sequence[pygame.Rect] = ()) -> None:
        self.taken = list(taken)
        self._offered: list[tuple[pygame.Surface, Sequence[pygame.Rect]]] = []

    def claim(self, *places: pygame.Rect) -> pygame.Rect | None:
        """Take the first of the places that is free."""
        for place in places:
            if place.collidelist(self.taken) < 0:
                self.taken.append(place)
                return place
        return None

    def insist(self, *places: pygame.Rect) -> pygame.Rect:
        """Take the first place if none is free, for a tag that the player has asked to see."""
        if not (place := self.claim(*places)):
            self.taken.append(place := places[0])
        return place

    def offer(self, image: pygame.Surface, *places: pygame.Rect, rim: int = 0) -> None:
        """The tag is left out if none of its places is free once all claims have been made.

        So many pixels at its edges are clear, and may overlap another tag.
        """
        self._offered.append((image, [place.inflate(-2 * rim, -2 * rim) for place in places]))

    def draw_offered(self, window: Window) -> None:
        seen = window.get_rect()
        for image, places in self._offered:
            if seen.colliderect(places[0]) and (place := self.claim(*places)):
                window.blit(image, image.get_rect(center=place.center))
        self._offered.clear()


def in_a_row(first: pygame.Rect, step: tuple[int, int], count: int = 3) -> list[pygame.Rect]:
    """Give places for a tag, each one further in a direction and just clear of the one before."""
    return [first.move(step[0] * first.width * n, step[1] * first.height * n) for n in range(count)]
