import numpy as np
import pytest

from game.render.art.labels import label_picture
from game.render.view.camera import Camera
from game.world.layout import Building, Layout


@pytest.mark.parametrize("text", ["W" * 1000, "a\0b\nc", "<b>x</b>", "🏭 工厂", "\u202eabc", "i"])
@pytest.mark.parametrize("size", [3, 17, 128])
def test_any_text_stays_on_its_plate(text, size):
    plate = label_picture(text).draw(size)
    assert plate.any() or size == 3
    assert size == 3 or not plate[:, [0, size // 4, -1 - size // 4, -1]].any()


@pytest.mark.parametrize("text", [" ", "\0", "\u200b", "\u0301"])
def test_text_of_no_width_is_drawn_as_little_or_nothing(text):
    assert np.count_nonzero(label_picture(text).draw(32)) < 100


def inked(text):
    columns = np.flatnonzero(label_picture(text).draw(64).any(axis=0))
    return columns[0], columns[-1]


def test_spaces_are_drawn():
    assert np.ptp(inked("L" + " " * 12 + "R")) > np.ptp(inked("L R")) + 11 * 5
    assert inked("L      ")[0] < inked("L")[0] < inked("      L")[0]


def test_a_wide_gap_pushes_no_word_off_the_plate():
    assert np.array_equal(*(label_picture(f"L{' ' * n}R").draw(64) for n in (46, 900)))


def test_words_are_never_upside_down(running, shoot):
    def words(rotation):
        label = Layout.of([Building("label", 0, 0, 0, rotation, "Top shelf")])
        return shoot(running(label, 0), Camera((160, 160), 0.5, 0.5, 32)).min(axis=2) > 200

    assert words(0).sum() > 100
    assert np.array_equal(words(0), words(2))
    assert np.array_equal(words(1), words(3))
    assert not np.array_equal(words(0), words(1))
