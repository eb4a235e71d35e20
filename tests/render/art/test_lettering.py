import pygame
import pytest

from game.render.art.lettering import MISSING, bold_for_now, lettering

FONT = lettering("Regular", 20)


def drawn(text):
    image = FONT.render(text, "white")
    assert image.size == FONT.size(text)
    return pygame.surfarray.array_alpha(image).tolist()


@pytest.mark.parametrize("pair", ["aé", "жλ", "אב", "بج", "აბ", "あ工", "厂们", "공장"])
def test_each_shipped_script_has_glyphs_of_its_own(pair):
    assert drawn(pair[0]) != drawn(pair[1])
    assert drawn(MISSING) not in map(drawn, pair)


@pytest.mark.parametrize("character", ["\0", "\x1b", "\udc80", "\u202e", "\U0001f3ed"])
def test_what_no_typeface_has_shows_as_a_stand_in(character):
    assert drawn(f"a{character}b") == drawn(f"a{MISSING}b")


def test_hebrew_words_read_from_the_right():
    assert drawn("א ב")[:8] == drawn("ב")[:8]


def test_text_of_no_width_is_harmless():
    assert drawn("") == []
    assert len(drawn("\u0301")) < 20


@pytest.mark.parametrize("text", ["Output", "שלום 出口"])
def test_a_resized_font_draws_what_a_new_one_does(text):
    for size in (54, 7, 21, 54):
        resized, new = (
            each.render(text, "white") for each in (bold_for_now(size), lettering("Bold", size))
        )
        assert resized.size == new.size
        assert pygame.image.tobytes(resized, "RGBA") == pygame.image.tobytes(new, "RGBA")
