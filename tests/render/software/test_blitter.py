"""The blitter against a plain model, on random cells, layers and places."""

from types import SimpleNamespace

import numpy as np
import pytest

from game.render.art.atlas import CELL
from game.render.art.tints import PLAIN, tint
from game.render.pixels import sharing
from game.render.pixels.vectors import LANES, ONE
from game.render.scene.draw_list import LAYER, SHADOW, DrawList
from game.render.software.blitter import Blitter, Canvas
from game.render.view.projection import Projection


def channels(pixels):
    """[..., channel] as blue, green, red and the top byte."""
    return np.ascontiguousarray(pixels, np.uint32)[..., None].view(np.uint8).astype(int)


def weights(packed):
    return np.array([packed >> shift & 0xFFFF for shift in (0, 32, 16, 48)])


def model(picture, nodes, layers, images):
    picture = channels(picture)
    for x, y, sprite, layer in sorted(nodes.tolist(), key=lambda node: node[3]):
        (left, top, image), (keep, wash, reach, level) = images[sprite], layers[layer].tolist()
        rows, columns = np.indices(image.shape) + np.array([y + top, x + left])[:, None, None]
        inside = (rows >= 0) & (rows < len(picture)) & (columns >= 0) & (columns < picture.shape[1])
        source, under = channels(image)[inside], picture[rows[inside], columns[inside]]
        source = (source * weights(keep) + source[:, 3:] * weights(wash)) >> 8
        drawn = (under * (256 - source[:, 3:]) >> 8) + source * (level != SHADOW)
        drawn[:, 3] = np.where((source[:, 3] > 127) & (level != SHADOW), level, under[:, 3])
        shows = under[:, 3:] <= reach
        picture[rows[inside], columns[inside]] = np.where(shows, drawn, under)
    return picture


def random_atlas(rng):
    images, cells, start = [], np.zeros(12, CELL), 0
    for cell in cells:
        size = rng.integers(0, 50), LANES * rng.integers(0, 6)
        alpha = rng.choice([0, 1, 127, 128, 200, 255, 255], (*size, 1))
        # Runs of clear pixels, which brushes leave out, begin and end anywhere in a row.
        alpha *= rng.random((*size, 1)) < rng.choice([0, 0.1, 0.5, 1, 1])
        colours = rng.integers(0, 256, (*size, 3)) * alpha // 255
        image = np.concatenate([colours, alpha], axis=2).astype(np.uint8).view(np.uint32)[..., 0]
        cell["start"], (cell["height"], cell["width"]) = start, size
        cell["left"], cell["top"] = corner = rng.integers(-9, 9, 2)
        images.append((*corner, image))
        start += image.size
    pixels = np.concatenate([image.ravel() for _, _, image in images])
    return SimpleNamespace(supply=lambda *_: None, cells=cells, pixels=pixels), images


@pytest.mark.parametrize("seed", range(8))
def test_it_draws_what_the_model_does(seed, monkeypatch):
    monkeypatch.setattr(sharing, "WORTH_SHARING", 0)
    rng = np.random.default_rng(seed)
    width, height = (640, 330) if seed == 0 else rng.integers(1, 150, 2).tolist()
    atlas, images = random_atlas(rng)
    shades = [PLAIN, PLAIN, tint((255, 90, 0), 0.8), tint(towards=(20, 200, 255), by=0.6)]
    layers = [(*shade, *rng.integers(0, 6, 2)) for shade in shades]
    layers.insert(2, (*tint(opacity=0.55), rng.integers(0, 6), SHADOW))
    nodes = DrawList()
    nodes.begin(Projection(ONE, 0, 0, width, height), np.array(layers, LAYER))
    places = (rng.integers(-60, side + 20, 1500) for side in (width, height))
    nodes.add(*places, rng.integers(0, len(images), 1500), rng.integers(0, len(layers), 1500))

    # Both sheets are a little larger than the picture, which wraps round their edges.
    shape, corner = (height + 3, width + 5), rng.integers(-1000, 1000, 2).tolist()
    behind = rng.integers(0, 6 << 24, shape, np.uint32)
    target = np.zeros(shape, np.uint32)
    sheets = (Canvas(a.ravel(), shape[1], shape[1], shape[0], *corner) for a in (behind, target))
    blitter, (source, drawn) = Blitter(atlas), sheets
    # Nothing may be left over from a picture with other layers and another width.
    earlier = DrawList()
    earlier.begin(Projection(ONE, 0, 0, 1, 1), nodes.layers[::-1].copy())
    earlier.add([0] * 60, [0] * 60, np.arange(60) % 12, np.arange(60) // 12)
    blitter.draw(earlier, source, drawn, final=False)
    blitter.draw(nodes, source, drawn, final=False)

    behind, target = (np.roll(a, (-corner[1], -corner[0]), (0, 1)) for a in (behind, target))
    expected = model(behind[:height, :width], nodes.nodes, nodes.layers, images)
    assert np.array_equal(channels(target[:height, :width]), expected)
    assert not target[height:].any()
    assert not target[:, width:].any()
