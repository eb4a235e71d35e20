"""The art as pygame draws it: pieces join, covers hide, and motions loop."""

import io
import re
from importlib.resources import files

import numpy as np
import pygame
import pytest

from game.catalog.kind import EAST, NORTH, SOUTH, WEST, Behaviour, Carries
from game.catalog.kinds import KINDS, OWN_PACK
from game.catalog.tables import LANE_BEHAVIOURS

ART = files("game.assets") / "art"
MOTIONS = {kind.art: kind.looks.motion for kind in KINDS if kind.looks.motion}
DRAWN = [kind for kind in KINDS if not (kind.mirrored or kind.fills_block)]
STRAIGHT = dict(zip(Carries, ("belt", "pipe", "wire", "rail"), strict=False))
EDGES = {EAST: np.s_[:, -1], SOUTH: np.s_[-1], WEST: np.s_[:, 0], NORTH: np.s_[0]}
ITEM_RADIUS = 30

each_kind = pytest.mark.parametrize("kind", DRAWN, ids=lambda kind: kind.name)


def source(name):
    return (ART / f"{name}.svg").read_text()


def pixels(svg):
    """[row, column, RGBA], premultiplied so that invisible colours compare equal."""
    image = pygame.image.load(io.BytesIO(svg.encode()), "art.svg")
    rgba = np.frombuffer(pygame.image.tobytes(image, "RGBA"), np.uint8).astype(float)
    rgba = rgba.reshape(image.height, image.width, 4)
    rgba[..., :3] *= rgba[..., 3:] / 255
    return rgba


def tile_of(image, kind, tile):
    left, top, _ = 128 * (np.array(tile) - np.min(kind.tiles, 0))
    return image[top : top + 128, left : left + 128]


def posed(art, part, key):
    _, dx, dy, degrees, scale, opacity = key
    x, y = part.pivot
    move = f"translate({x + dx} {y + dy}) rotate({degrees}) scale({scale}) translate({-x} {-y})"
    opening, body = re.fullmatch(
        r"(<svg.*?>)(.*)</svg>\s*", source(f"{art}.{part.part}"), re.S
    ).groups()
    return opacity * pixels(f'{opening}<g transform="{move}">{body}</g></svg>')


def frame(art, key_number):
    image = 0
    for part in MOTIONS[art]:
        layer = posed(art, part, part.keys[key_number])
        image = layer + image * (1 - layer[..., 3:] / 255)
    return image


@each_kind
def test_a_connector_meets_a_straight_piece_without_a_seam(kind):
    image = pixels(source(kind.art))
    # A trunk is no picture, and its end reaches under the station that it meets.
    for connector in set(kind.connectors) - set(kind.arms):
        edge = tile_of(image, kind, connector.tile)[EDGES[connector.side]]
        straight = pixels(source(STRAIGHT[connector.carries]))[EDGES[WEST]]
        assert np.abs(edge - straight).max() < 24, connector


@each_kind
def test_nothing_else_reaches_a_neighbour(kind):
    image = pixels(source(kind.art))
    joined = {(*connector.tile[:2], connector.side) for connector in kind.connectors}
    covered = {tile[:2] for tile in kind.tiles}
    for x, y in covered:
        beside = {EAST: (x + 1, y), SOUTH: (x, y + 1), WEST: (x - 1, y), NORTH: (x, y - 1)}
        for side, neighbour in beside.items():
            if neighbour not in covered and (x, y, side) not in joined:
                assert not tile_of(image, kind, (x, y, 0))[EDGES[side]].any(), (x, y, side)


def test_a_top_hides_the_place_where_items_vanish():
    rows, columns = np.indices((128, 128)) - 63.5
    item = np.hypot(rows, columns) <= ITEM_RADIUS
    for kind in DRAWN:
        if kind.behaviour in LANE_BEHAVIOURS and len(kind.tiles) == 1:
            continue
        if kind.looks.is_open:
            assert not (ART / f"{kind.art}.top.svg").is_file(), kind.name
            continue
        for connector in kind.connectors:
            if connector.carries == Carries.SHAPES:
                top = tile_of(pixels(source(f"{kind.art}.top")), kind, connector.tile)
                assert top[item, 3].min() > 250, kind.name


def test_every_machine_that_works_shapes_is_open():
    assert all(k.looks.is_open == (k.behaviour == Behaviour.MACHINE) for k in OWN_PACK.kinds)


def test_machines_move_while_they_work():
    working = (Behaviour.SOURCE, Behaviour.MACHINE, Behaviour.DELIVERY)
    working += (Behaviour.WELL, Behaviour.MIXER, Behaviour.PUMP)
    assert {kind.art for kind in OWN_PACK.kinds if kind.behaviour in working} <= MOTIONS.keys()


@pytest.mark.parametrize("art", MOTIONS)
def test_a_motion_rests_as_it_starts(art):
    start, rest = frame(art, 0), frame(art, -1)
    assert start.any()
    assert np.abs(start - rest).max() < 96  # a turned edge is smoothed a little differently


@pytest.mark.parametrize("name", ["field", "paint-field"])
def test_a_field_tiles_without_a_seam(name):
    image = pixels(source(name))
    assert np.abs(image[EDGES[EAST]] - image[EDGES[WEST]]).max() < 32
    assert np.abs(image[EDGES[NORTH]] - image[EDGES[SOUTH]]).max() < 32
