import random
from dataclasses import replace
from itertools import combinations

import numpy as np
import pygame
import pytest

from game.shapes.codes import parse_shape
from game.sim.snapshot import MACHINE
from game.storage.saves.read_write import Marker
from game.ui.hud.advice import overload_warning
from game.ui.input.keys import DEFAULTS, Action
from game.ui.inspect.debug import ranks_in_clusters
from game.ui.menu import MainMenu
from game.ui.widgets.theme import Theme, Type, first_window_size
from game.world.layout import Building
from tests.seeds import seeded

SIZES = [(1280, 720), (1920, 1080), (900, 900), (3840, 2160), (720, 1280), (640, 480)]
ODD_TEXTS = ["", "\0", "\u0301", "\u200b", "a\nb\x1b[2J", "\U0001f600", "\udc80", "W" * 5000]
LINE = [
    Building("item-source", -7, 0, setting="CuCuCuCu"),
    Building("rotator-cw", -6, 0),
    Building("belt", -5, 0),
    Building("belt", -4, 0),
]


@pytest.mark.parametrize("size", SIZES)
def test_the_fullest_panels_fit_the_window_without_touching(player, size):
    player.start(markers=tuple(Marker("W" * 60, n, 0) for n in range(20)))
    shapes = {parse_shape(f"C{colour}" * 4): 10**18 for colour in "urgbcmy"}
    player.ask(lambda simulation: simulation.ledger.delivered.update(shapes))
    player.resize(size)
    player.press("4", "TAB")
    player.screen.notice.warn("word " * 40)
    player.frames(2, 0.3)
    rects = [panel.rect for panel in player.screen.board.panels if panel.sheet]
    assert len(rects) == 9
    assert not any(first.colliderect(second) for first, second in combinations(rects, 2))
    for keys in (["F1"], ["ESCAPE", "ESCAPE", "ESCAPE"], ["ESCAPE", "M"]):
        player.press(*keys)
        rects.append(player.app.dialog.rect)
    assert all(pygame.Rect((0, 0), size).contains(rect) for rect in rects)


def test_panels_are_twice_as_large_at_4k_as_at_1080p():
    assert Theme.for_window((3840, 2160)).scale == 2 * Theme.for_window((1920, 1080)).scale


@pytest.mark.parametrize(
    ("desktop", "window"),
    [((1280, 720), (1280, 660)), ((1366, 768), (1280, 708)), ((1920, 1080), (1600, 900))],
)
def test_the_first_window_has_room_for_panels_at_full_size(desktop, window):
    assert first_window_size(desktop) == window
    assert Theme.for_window(window).scale >= 1


def test_a_tip_shows_the_key_that_is_bound_now(player, monkeypatch):
    spot, written, lettering = player.start().spots()["Faster"], [], Theme.lettering
    assert spot.tip.action == Action.FASTER
    player.app.change_settings(keys={"faster": ("F9",)})
    player.frames()
    monkeypatch.setattr(Theme, "lettering", lambda *a: written.append(a[1]) or lettering(*a))
    player.point(spot.rect.center)
    player.frames()
    assert {"Faster", "F9"} <= set(written)


def test_a_panel_is_painted_again_only_when_what_it_shows_changes(player):
    panels = player.start().screen.board.panels
    sheets = [panel.sheet for panel in panels]
    player.key(True, "D")
    player.press("E")
    player.frames(20)
    repainted = [p for p, sheet in zip(panels, sheets, strict=True) if p.sheet is not sheet]
    assert repainted == [player.screen.floors]


@pytest.mark.parametrize("text", ODD_TEXTS, ids=range(len(ODD_TEXTS)))
def test_any_text_is_shown_within_its_room(player, text):
    player.start(markers=(Marker(text, 5, -5),), skipped={text: 3})
    theme = player.app.theme
    assert "3 × " in player.app.dialog.lines[1]
    assert all(theme.width(line, Type.BODY) <= 99 for line in theme.wrapped(text, Type.BODY, 99))
    player.press("RETURN")
    player.choose("Rename")
    assert player.app.dialog.title == "Rename marker"


def test_an_overloaded_simulation_says_how_slow_it_is(player):
    snapshot = player.start().screen.game.snapshot
    assert overload_warning(replace(snapshot, overloaded=False)) is None
    assert "40%" in overload_warning(replace(snapshot, overloaded=True, game_speed=0.41)).text


@pytest.mark.parametrize("key", ["F3", "F4", "F5", "F6", "F7"])
def test_each_debug_overlay_shows_and_goes(player, key):
    player.start(*LINE).press(key)
    for zoom in (40, 8, 1):
        player.camera.jump_to(0, 0, zoom)
        player.frames()
        assert player.screen.debug.sheet
    player.press(key)
    assert not player.screen.debug.sheet


def test_update_order_is_counted_within_each_cluster():
    machines = np.zeros(5, MACHINE)
    machines["cluster"], machines["order"] = [7, 2, 7, 2, 7], [50, 9, -10, 3, 20]
    ranks, sizes = ranks_in_clusters(machines)
    assert (ranks.tolist(), sizes.tolist()) == ([2, 1, 0, 0, 1], [3, 2, 3, 2, 3])


@seeded(range(2))
def test_random_input_never_breaks_the_game_or_removes_the_vortex(player, seed):
    rolls = random.Random(seed)
    names = {getattr(pygame, name): name[6:] for name in dir(pygame) if name.startswith("KSCAN_")}
    plain = (key for keys in DEFAULTS.values() for key in keys if not key.ctrl)
    keys = [names[key.code] for key in plain if key.code > 0]
    keys += [*"123456789", "RETURN"]
    player.start(*LINE)
    for _ in range(250):
        pixel = tuple(rolls.randrange(-20, side + 20) for side in player.app.window.size)
        for _ in range(3):
            player.key(rolls.random() < 0.5, rolls.choice(keys), rolls.choice([0, 0, 0, 1, 64]))
        player.button(rolls.random() < 0.6, pixel, rolls.choice([1, 1, 1, 2, 3]))
        player.post(pygame.TEXTINPUT, text=rolls.choice(["C", "u", "<", "é"]))
        if rolls.random() < 0.03:
            player.resize(rolls.choice([(1, 1), (300, 40), *[(1280, 720)] * 4]))
        player.frames(1)
        if isinstance(player.screen, MainMenu) or not player.app.running:
            player.app.running = True
            player.start(*LINE)
    assert player.ask(lambda simulation: simulation.world.building_at(0, 0, 0)).kind == "vortex"


def test_a_pasted_line_loses_its_line_breaks(player):
    player.start(Building("label", 6, -6, setting="old")).drag((6, -6))
    pygame.scrap.put_text(" two\nlines\n")
    player.press("V", mod=pygame.KMOD_LCTRL)
    player.press("RETURN")
    assert player.buildings()[6, -6, 0].setting == "two lines"
