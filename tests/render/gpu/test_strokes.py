"""The interface's strokes on both back ends."""

import random

import numpy as np
import pygame
import pytest

from game.render.software.back_end import SoftwareWindow
from game.render.target.window import Mix
from tests.pictures import compare_back_ends

SIZE = (150, 110)


def pixels(window):
    return pygame.surfarray.array3d(window.picture())


def noise(rng, size, kind="BGRA"):
    return pygame.image.frombytes(rng.randbytes(len(kind) * size[0] * size[1]), size, kind)


def scribble(window, seed):
    rng = random.Random(seed)
    faded, solid = noise(rng, (31, 17)), noise(rng, (20, 20))
    faded.set_alpha(90)
    solid.set_alpha(None)
    images = [noise(rng, (33, 21), kind) for kind in ("BGRA", "RGBA", "RGBX", "RGB")]
    images += [faded, solid, noise(rng, (40, 40)).subsurface(3, 4, 19, 23)]
    window.fill("navy")
    for step in range(28):
        rect = pygame.FRect(
            [rng.uniform(-30, 120) for _ in "xy"], [rng.uniform(0, 90) for _ in "wh"]
        )
        colour = tuple(rng.randbytes(3))
        window.set_clip((20, 10, 70, 60) if step % 5 == 0 else None)
        window.blit(images[step % len(images)], rect)
        window.outline(colour, rect, rng.randint(1, 5), rng.randrange(20))
        window.circle(colour, rect.center, rng.uniform(2, 12), rng.randrange(3))
        if step % 9 == 8:
            window.fill((*colour, 120), rect, Mix(step // 9))


@pytest.mark.parametrize("seed", range(3))
def test_both_back_ends_draw_the_same_strokes(seed, gpu, tmp_path):
    windows = SoftwareWindow.unseen(SIZE), gpu.unseen_window(SIZE)
    for window in windows:
        scribble(window, seed)
    compare_back_ends(*map(pixels, windows), tmp_path / "diff.png")


def test_outlines_of_every_size_are_exactly_the_same(gpu):
    rng, windows = random.Random(1), (SoftwareWindow.unseen(SIZE), gpu.unseen_window(SIZE))
    for _ in range(60):
        rect = [rng.randint(-30, 60) for _ in "xy"] + [rng.randint(1, 200) for _ in "wh"]
        width, radius = rng.randint(1, 6), rng.randrange(25)
        for window in windows:
            window.fill("black")
            window.outline("red", rect, width, radius)
        assert np.array_equal(*map(pixels, windows)), (rect, width, radius)


def test_an_image_is_uploaded_once_and_again_only_when_the_room_runs_out(gpu):
    rng, table = random.Random(0), gpu.device.tables["images"]
    kept, sent = noise(rng, (10, 10), "RGB"), []
    for _ in range(6):
        window, before = gpu.unseen_window(SIZE), table.uploaded
        window.blit(pygame.Surface((1000, 1000), 0, 32))
        window.blit(kept)
        assert np.array_equal(pixels(window)[:10, :10], pygame.surfarray.array3d(kept))
        sent.append(table.uploaded - before - 4_000_000)
    assert sorted(sent) == [0, 0, 0, 0, 400, 400]
