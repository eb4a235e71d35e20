from itertools import combinations

import numpy as np
import pygame
import pytest

from game.render.art import patterns
from game.render.icons import shape_icon
from game.render.renderer import Renderer
from game.render.view.camera import Camera
from game.shapes.codes import parse_shape
from game.shapes.colours import LETTERS, parse_colour
from game.sim.query.gather import Gatherer

MIXTURES = {"y": "rg", "m": "rb", "c": "gb", "w": "rgb"}


def ink(letter, size, monkeypatch):
    """Where the pattern darkens an icon."""
    looks = []
    for shown in (False, True):
        monkeypatch.setattr(patterns, "shown", shown)
        icon = shape_icon(parse_shape(f"R{letter}" * 4), size)
        looks.append(pygame.surfarray.array3d(icon).max(axis=2) + 1.0)
    return looks[1] / looks[0] < 0.6


@pytest.mark.parametrize("size", [20, 32, 88])
def test_every_paint_has_its_own_pattern_and_mixtures_combine_them(size, monkeypatch):
    inks = {letter: ink(letter, size, monkeypatch) for letter in LETTERS}
    assert not (inks["u"] | inks.pop("k")).any()
    for one, other in combinations(inks.values(), 2):
        assert (one ^ other).sum() >= 8
    for mixture, parts in MIXTURES.items():
        combined = np.any([inks[part] for part in parts], axis=0)
        assert (inks[mixture] ^ combined).sum() < 0.1 * combined.sum()


@pytest.mark.parametrize("picture", [patterns.seal_picture, patterns.lake_picture])
def test_paint_in_pipes_and_fields_differs_without_its_hue(picture):
    def darkest(letter):
        pixels = picture(parse_colour(letter)).ladder[0].pixels
        light = pixels[..., None].view(np.uint8)[..., :3].max(axis=2)
        return ((pixels >> 24 > 60) & (light < 90)).tobytes()

    assert len({darkest(letter) for letter in "urgbymcw"}) == 8


def test_a_renderer_follows_the_setting_both_ways(paintworks, monkeypatch):
    camera, renderer = Camera((640, 280), -29, -6, 32), Renderer(paintworks.world.terrain)
    snapshot, pictures = Gatherer(paintworks).gather(renderer.view(camera)), []
    for shown in (False, True, False):
        monkeypatch.setattr(patterns, "shown", shown)
        surface = pygame.Surface(camera.size, 0, 32)
        renderer.draw(surface, camera, snapshot, finish=True)
        pictures.append(pygame.surfarray.array3d(surface))
    assert (pictures[0] == pictures[2]).all()
    changed = (pictures[0] != pictures[1]).any(axis=2)
    for x, y in [(-36, -9), (-29, -9)]:  # a pipe, and a belt with shapes that are not painted
        left, top = map(int, camera.to_screen((x, y)))
        assert changed[left : left + 32, top : top + 32].any() == (x == -36)
