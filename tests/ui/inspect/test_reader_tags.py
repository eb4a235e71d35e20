"""A belt reader's rate, on the map and on its card."""

import pygame

from game.world.diagrams import diagram
from tests.ui.inspect.drawn_tags import drawn_alone

FACTORY = """
I> > > V> > T>
I> R> > V> > T>
.  > > V> > T>
"""


def test_readers_show_their_rates_up_close_and_on_hover(player):
    player.start(*diagram(FACTORY, V="reader").moved(5, -8))
    player.ask(lambda simulation: simulation.advance(3600))
    player.frames(4, 0.3)
    tags = player.screen.reader_tags
    assert {reader.y + 8: rate for reader, rate in tags.rates} == {0: 120, 1: 60, 2: 0}
    tile = pygame.Rect(player.pixel((7.5, -7.5)), (player.camera.zoom,) * 2)
    tags.rates = [(reader, rate) for reader, rate in tags.rates if rate == 60]
    blank = drawn_alone(player, tags)
    assert tile.collidepoint(blank.get_bounding_rect().center)
    player.hover((8, -7))
    assert player.screen.inspector.card.shows().rate[0].figure == "60 of 120"
    player.camera.zoom_by(0.4)
    player.frames(10, 0.1)
    assert not tags.rates
