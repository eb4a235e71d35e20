from itertools import combinations

import numpy as np
import pygame
import pytest

from game.catalog.kind import STEPS, Carries, Logic, turned
from game.catalog.kinds import KINDS, NUMBER
from game.render.art.faces import Face, face_picture
from game.render.art.files import COLOURS
from game.render.renderer import Renderer
from game.render.view.camera import Camera
from game.render.view.detail import MIDDLE_FROM
from game.shapes.colours import parse_colour
from game.shapes.signals import parse_signal
from game.sim.snapshot import MACHINE, SIGNAL, AreaSnapshot, Snapshot, Stall
from game.world.layout import Building, Layout

ZOOM, SIDE = 48, 8
VALUES = ("null", "conflict", "0", "1", "g", "k", "CuCuCuCu")


@pytest.fixture(scope="module")
def picture():
    """Of one building in the middle, as [x, y, channel]."""
    renderer, revisions = Renderer(None), iter(range(10**6))

    def draw(kind, *values, rotation=0, setting="", stall=Stall.NONE):
        camera = Camera((SIDE * ZOOM,) * 2, 0, 0, ZOOM)
        view = renderer.view(camera)
        signals, machines = np.zeros(1, SIGNAL), np.zeros(1, MACHINE)
        for records in (signals, machines):
            records["x"], records["y"] = -view.area.left, -view.area.top
            records["kind"], records["rotation"] = NUMBER[kind], rotation
        machines["stall"] = stall
        for terminal, value in enumerate(values):
            signals["low"][0, terminal], signals["high"][0, terminal] = parse_signal(value)
        layout = Layout.of([Building(kind, 0, 0, 0, rotation, setting)])
        still = AreaSnapshot(view.still_area, view.floors, next(revisions), layout)
        surface = pygame.Surface(camera.size, 0, 32)
        snapshot = Snapshot(view, still, machines=machines, signals=signals)
        renderer.draw(surface, camera, snapshot, finish=True)
        return pygame.surfarray.array3d(surface).astype(int)

    return draw


def middle(pixels):
    """Of the origin tile, clear of any wire."""
    start = SIDE * ZOOM // 2 + ZOOM // 4
    return pixels[start : start + ZOOM // 2, start : start + ZOOM // 2]


def assert_all_differ(pictures):
    for (one, first), (other, second) in combinations(enumerate(pictures), 2):
        assert (np.abs(first - second).max(-1) > 30).sum() >= 20, (one, other)


@pytest.mark.parametrize("kind", [k for k in KINDS if k.logic], ids=lambda kind: kind.name)
def test_each_connector_shows_the_signal_of_its_own_terminal(kind, picture):
    plugs = [c for c in kind.connectors if c.carries == Carries.SIGNAL]
    letters = {Logic.WIRE: "rrrr", Logic.BRIDGE: "rrbb"}.get(kind.logic, "rbym")
    for rotation in (0, 3):
        pixels = picture(kind.name, *dict.fromkeys(letters), rotation=rotation)
        for plug, letter in zip(plugs, letters, strict=False):
            centre = np.add(turned(plug.tile, rotation)[:2], SIDE / 2 + 0.5)
            edge = centre + np.multiply(STEPS[(plug.side + rotation) % 4], 0.47)
            found = pixels[tuple((edge * ZOOM).astype(int))]
            assert np.abs(found - COLOURS[parse_colour(letter)]).max() < 24, (rotation, plug)


def test_each_sort_of_signal_looks_different_on_a_wire(picture):
    assert_all_differ([picture("wire", value) for value in VALUES])


def test_a_display_shows_its_signal_and_a_constant_its_own_even_in_a_conflict(picture):
    values = (*VALUES, "-42", "RuRu----")
    assert_all_differ([middle(picture("display", value)) for value in values])
    assert_all_differ([middle(picture("constant", "conflict", setting=text)) for text in values])


@pytest.mark.parametrize("kind", ["display-2-mirrored", "display-3", "goal-receiver", "reader"])
def test_other_faces_tell_shapes_apart(kind, picture):
    assert_all_differ([picture(kind, code, rotation=1) for code in ("CrCrCrCr", "SbSbSbSb")])


def test_a_filter_shows_where_it_sends_shapes(picture):
    faces = {value: middle(picture("filter", value)) for value in (*VALUES, "-1")}
    assert_all_differ([faces[value] for value in ("null", "0", "1", "CuCuCuCu")])
    for value, like in (("conflict", "null"), ("g", "0"), ("-1", "1")):
        assert (faces[value] == faces[like]).all(), value


def test_a_button_a_comparison_and_a_shut_pump_show_their_state(picture):
    assert_all_differ([middle(picture("button", value)) for value in "01"])
    assert_all_differ([middle(picture("compare", setting=text)) for text in ("", "<", ">=", "!=")])
    assert_all_differ([middle(picture("pump", stall=stall)) for stall in (Stall.NONE, Stall.SHUT)])


@pytest.mark.parametrize("patterned", [False, True])
def test_a_face_can_be_drawn_at_every_size_that_shows_it(patterned):
    for value in (*VALUES, "-1234567890"):
        draw = face_picture(Face(parse_signal(value), 1, 34, True), patterned).draw
        assert all(draw(size).any() for size in range(MIDDLE_FROM, 24)), value
