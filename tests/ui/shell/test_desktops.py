"""Other monitors, scales, keyboard layouts and input methods than the dummy display has."""

import os

import numpy as np
import pygame
import pytest

from game.storage.settings import Settings
from game.ui.input.keys import Action, action_of
from game.ui.shell import display
from game.ui.widgets.dialogs import Prompt
from game.ui.widgets.swatches import Swatches
from game.ui.widgets.theme import Theme

LEFT, RIGHT = pygame.Rect(0, 0, 3840, 2160), pygame.Rect(3840, 0, 1366, 768)


@pytest.fixture
def opened(monkeypatch):
    """Opens a window on the dummy display, which passes for another kind with two monitors."""
    displays = []

    def open_on(driver, pointer=(0, 0)):
        monkeypatch.setattr(os, "environ", {"SDL_VIDEODRIVER": "dummy"})
        monkeypatch.setattr(pygame.display, "get_driver", lambda: driver)
        monkeypatch.setattr(pygame.mouse, "get_pos", lambda desktop: pointer)
        monkeypatch.setattr(display, "_monitors", lambda: [LEFT, RIGHT])
        displays.append(display.Display(None))
        return displays[-1]

    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    yield open_on
    for each in displays:
        each.close()


@pytest.mark.parametrize(
    ("driver", "hint"), [("x11", "0"), ("wayland", None), ("cocoa", None), ("windows", None)]
)
def test_only_a_desktop_that_has_a_framebuffer_is_told_to_use_it(opened, driver, hint):
    opened(driver)
    assert os.environ.get("SDL_FRAMEBUFFER_ACCELERATION") == hint


@pytest.mark.parametrize(
    ("driver", "pointer", "size"),
    [
        ("x11", (9, 9), (3200, 1800)),
        ("x11", (4000, 9), (1280, 708)),
        ("wayland", (0, 0), (1280, 708)),
    ],
)
def test_the_window_fits_the_monitor_that_it_opens_on(opened, driver, pointer, size):
    assert opened(driver, pointer).window.size == size


def test_a_monitor_is_measured_without_a_window_being_shown(player):
    assert display._monitors() == [pygame.Rect((0, 0), pygame.display.get_desktop_sizes()[0])]


class ScaledWindow:
    """A window as SDL makes it on a Mac: several pixels a point, and an alpha channel."""

    def __init__(self, window, density):
        self._window = window
        self._surface = pygame.Surface([at * density for at in window.size], pygame.SRCALPHA)

    def get_surface(self):
        return self._surface

    def __getattr__(self, name):
        return getattr(self._window, name)


def scale_by(player, density):
    player.app.display.outlet.window = ScaledWindow(player.app.display.window, density)
    player.frames()


def test_on_a_scaled_desktop_panels_keep_their_size_and_the_mouse_its_place(player):
    scale_by(player.start(), 1.5)
    assert (player.camera.size, player.app.theme.scale) == ((1920, 1080), 1.5)
    player.press("1")
    player.click_at([at / 1.5 for at in player.pixel((6, -4))])
    assert list(player.buildings()) == [(6, -4, 0)]
    assert Theme.for_window((3840, 2160), 1.25, density=2).scale == 2.5


def test_a_window_with_an_alpha_channel_shows_the_same_picture(player):
    player.start().press("ESCAPE")
    player.frames(20)
    opaque = pygame.surfarray.array3d(player.app.window.picture()).astype(int)
    scale_by(player, 1)
    assert np.abs(pygame.surfarray.array3d(player.app.window.picture()) - opaque).mean() < 0.1


def chord(letter, position):
    scancode = getattr(pygame, f"KSCAN_{position}")
    return pygame.Event(pygame.KEYDOWN, key=ord(letter), scancode=scancode, mod=pygame.KMOD_LCTRL)


@pytest.mark.parametrize("letters", ["zcvs", "ясмы", "ζψωσ", "זבהד", "ئؤرس", "ผแอห"])
def test_chords_work_in_any_alphabet(letters):
    actions = [action_of(chord(*key)) for key in zip(letters, "ZCVS", strict=True)]
    assert actions == [Action.UNDO, Action.COPY, Action.PASTE, Action.SAVE]


def test_a_latin_layout_keeps_its_own_letters():
    assert action_of(chord("z", "Y")) == Action.UNDO
    assert action_of(chord(";", "Z")) is None


def test_a_chord_that_was_stored_by_its_russian_letter_still_works(player):
    player.app.adopt(Settings(keys={"undo": (f"Ctrl+#{ord('я')}",)}))
    assert action_of(chord("я", "Z")) == Action.UNDO


def test_a_colour_is_chosen_by_its_letter_on_a_russian_layout(player):
    chosen = []
    player.app.ask(Swatches("Colour", "r", chosen.append))
    player.post(pygame.KEYDOWN, key=ord("п"), scancode=pygame.KSCAN_G, mod=0)
    player.frames(1)
    assert chosen == ["g"]


@pytest.fixture
def answers(player):
    """What is entered in a prompt that holds "Mill " and has the caret at its end."""
    answers = []
    player.app.ask(Prompt("Name", "", "Mill ", answers.append, 20))
    player.press("END")
    return answers


def compose(player, text, start=0, length=0):
    player.post(pygame.TEXTEDITING, text=text, start=start, length=length)
    player.frames(1)
    return player.app.dialog._entry.text


def test_a_prompt_takes_chords_in_any_alphabet(player, answers):
    pygame.event.post(chord("ф", "A"))
    player.type("Цех")
    assert answers == ["Цех"]


def test_text_is_shown_while_it_is_composed_and_entered_once(player, answers):
    def field():
        return pygame.surfarray.array3d(
            player.app.window.picture().subsurface(player.app.dialog._entry.rect)
        )

    before = field()
    assert compose(player, "こう", 2) == "Mill こう"
    assert (field() != before).any(axis=(1, 2)).sum() > 25
    assert compose(player, "こうじょう", 5) == "Mill こうじょう"
    player.post(pygame.TEXTINPUT, text="工場")
    assert compose(player, "") == "Mill 工場"
    player.press("RETURN")
    assert answers == ["Mill 工場"]


def test_keys_belong_to_the_input_method_while_it_composes(player, answers):
    compose(player, "gong")
    player.press("BACKSPACE", "LEFT", "RETURN", "ESCAPE")
    assert compose(player, "") == "Mill "
    assert answers == []


def test_a_long_draft_comes_in_pieces_and_is_cut_to_the_limit(player, answers):
    player.press("HOME")
    compose(player, "あ" * 10, 0, 10)
    assert compose(player, "い" * 10, 10, 10) == "あ" * 10 + "い" * 5 + "Mill "
    assert compose(player, "") == "Mill "


def test_an_empty_draft_leaves_the_selection_alone(player):
    player.app.ask(Prompt("Name", "", "Mill", print, 20))
    assert compose(player, "") == "Mill"


def test_a_drag_in_a_prompt_selects_up_to_the_mouse_on_a_scaled_desktop(player, answers):
    scale_by(player, 2)
    field = player.app.dialog._entry.rect
    player.button(True, (field.left / 2 + 1, field.centery / 2))
    player.frames(1)
    player.point((field.centerx / 2, field.centery / 2))
    player.frames(1)
    player.type("New")
    assert answers == ["New"]
