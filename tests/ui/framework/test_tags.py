import pygame

from game.ui.framework.tags import Tags, in_a_row


def test_an_offered_tag_moves_on_from_what_is_claimed_or_is_left_out():
    window, place = pygame.Surface((40, 10)), pygame.Rect(0, 0, 10, 10)
    tags = Tags([place])
    for shade in (1, 2):
        tag = pygame.Surface(place.size)
        tag.fill((shade, 0, 0))
        tags.offer(tag, *in_a_row(place, (1, 0)))
    assert tags.claim(place) is None
    assert tags.insist(*in_a_row(place, (1, 0))).left == 10
    tags.draw_offered(window)
    assert [window.get_at((x, 5)).r for x in (5, 15, 25, 35)] == [0, 0, 1, 0]
