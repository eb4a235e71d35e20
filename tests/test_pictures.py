import numpy as np
import pytest

from tests import pictures


@pytest.fixture
def pixels():
    """Two close flat colours, and a strip of many rare ones."""
    pixels = np.full((200, 200, 3), 30, np.uint8)
    pixels[100:] += 6
    pixels[:, 0] = np.random.default_rng(1).integers(0, 200, (200, 3))
    return pixels


@pytest.fixture
def compare(pixels, tmp_path):
    pictures.renew(pixels, tmp_path / "kept.png", palette=True)
    return lambda drawn: pictures.compare(drawn, tmp_path / "kept.png", tmp_path / "diff.png")


def test_a_palette_allows_rounding_but_not_one_wrong_pixel(pixels, compare):
    compare(pixels + pictures.TOLERANCE)
    pixels[5, 5] += pictures.PALETTE_ERROR + pictures.TOLERANCE + 1
    with pytest.raises(pytest.fail.Exception, match=r"^1 pixels differ"):
        compare(pixels)


def test_a_palette_hides_no_slight_change_of_a_broad_colour(pixels, compare):
    pixels[10:20, 10:20] += 6
    with pytest.raises(pytest.fail.Exception, match=r"^100 pixels differ"):
        compare(pixels)
