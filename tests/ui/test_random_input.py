"""Seeded random clicks and keys, starting from each screen that `test_screens` has a picture of.

`SHAPEMILL_FUZZ=10` runs ten seeds on each, and each ten times as long.
"""

import random

import pygame
import pytest

from game.campaign import games
from game.errors import InputError
from game.storage.saves.read_write import Marker, read_save
from game.ui.factory.opening import examples, resume
from game.ui.input import keys
from game.ui.menu import play
from game.ui.play.playing import Playing
from tests.storage.mutations import LENGTH, damage_save
from tests.ui.test_screens import SCENES, factory

GESTURES = 30 * min(LENGTH, 10)
KEYS = [*"ABCDEFGHIJKLMNOPQRSTUVWXYZ1234567890", *(f"F{number}" for number in range(1, 13))]
KEYS += ["UP", "DOWN", "LEFT", "RIGHT", "TAB", "SPACE", "DELETE", "BACKSPACE", "HOME", "END"]
KEYS += ["EQUALS", "MINUS", "COMMA", "PERIOD", "PAGEUP", "PAGEDOWN", "LSHIFT", "LCTRL", "LALT"]
LEAVING = ["ESCAPE", "RETURN"]
MODIFIERS = [0] * 6 + [pygame.KMOD_LSHIFT, pygame.KMOD_LCTRL, pygame.KMOD_LCTRL, pygame.KMOD_LALT]
TEXTS = ["7", "-1", "9" * 30, "r", "CrRgSbWy:P-P-P-P-", "--------", " ", "../a", "<b>{0}%s", "NUL"]
TEXTS += ["工場 מפעל 🏭", "\u200d", "e\u0301", "W" * 300]
SIZES = [(1280, 720), (900, 900), (640, 360), (1601, 701), (200, 900), (40, 30), (1, 1)]


class Monkey:
    def __init__(self, player, rng, files):
        self.player, self.rng, self.files = player, rng, files
        self.gestures = {
            self.click_a_button: 22,
            self.click: 10,
            self.drag: 12,
            self.point: 8,
            self.let_go: 3,
            self.scroll: 5,
            self.press: 22,
            self.chord: 6,
            self.leave: 6,
            self.type: 5,
            self.disturb: 3,
        }

    def act(self):
        """Several gestures can arrive in one frame, and the simulation is not always waited for."""
        self.rng.choices(list(self.gestures), self.gestures.values())[0]()
        seconds = self.rng.choice([0, 0.016, 0.1, 0.1])
        if self.rng.random() < 0.5:
            self.player.frames(1, seconds)
        elif self.rng.random() < 0.5:
            self.player.app.frame(seconds)
        self.player.app.running = True

    def pixel(self):
        """Mostly in the middle, where the factory or the dialog is, and at times off the window."""
        spread = self.rng.choice([0.1, 0.2, 0.55])
        sides = self.player.app.window.size
        return tuple(round(side * (0.5 + self.rng.uniform(-spread, spread))) for side in sides)

    def click_a_button(self):
        if spots := list(self.player.spots().values()):
            self.click(self.rng.choice(spots).rect.center, pygame.BUTTON_LEFT)

    def click(self, pixel=None, button=None):
        pixel, button = pixel or self.pixel(), button or self.rng.choice([1, 1, 1, 2, 3, 3, 6])
        self.player.point(pixel)
        self.player.button(True, pixel, button)
        self.player.button(False, pixel, button)

    def drag(self):
        modifier, button = self.rng.choice(["", "", "LSHIFT", "LCTRL"]), self.rng.choice([1, 1, 3])
        if modifier:
            self.player.key(True, modifier, getattr(pygame, f"KMOD_{modifier}"))
        self.player.button(True, self.pixel(), button)
        self.point()
        if self.rng.random() < 0.7:
            self.player.button(False, self.pixel(), button)
        if modifier:
            self.player.key(False, modifier)

    def point(self):
        self.player.point(self.pixel())

    def let_go(self):
        self.player.button(False, self.pixel(), self.rng.randint(1, 3))

    def scroll(self):
        y = self.rng.choice([-30, -3, -1, 0, 1, 1, 3, 30])
        self.player.post(pygame.MOUSEWHEEL, x=0, y=y, precise_x=0.0, precise_y=float(y))

    def press(self, name=None, mod=None):
        name = name or self.rng.choice(KEYS)
        self.player.key(True, name, self.rng.choice(MODIFIERS) if mod is None else mod)
        if self.rng.random() < 0.9:
            self.player.key(False, name)

    def chord(self):
        self.press(self.rng.choice("ACXVVZYS"), keys.CTRL)

    def leave(self):
        self.press(self.rng.choice(LEAVING), 0)

    def type(self):
        self.player.post(pygame.TEXTINPUT, text=self.rng.choice(TEXTS))

    def disturb(self):
        kinds = [pygame.WINDOWFOCUSLOST, pygame.WINDOWLEAVE, pygame.KEYMAPCHANGED, pygame.DROPFILE]
        if kind := self.rng.choice([*kinds, None, None]):
            self.player.post(kind, file=str(self.rng.choice(self.files)))
        else:
            self.player.app.display.window.size = self.rng.choice(SIZES)


@pytest.mark.parametrize("seed", range(LENGTH))
@pytest.mark.parametrize("name", SCENES)
def test_nothing_breaks_and_what_was_built_is_saved(
    player, folders, blueprint, name, seed, monkeypatch
):
    monkeypatch.setattr("game.ui.menu.showcase", lambda: folders / "backdrop")
    SCENES[name][0](player)
    player.frames(1)
    files = [blueprint, examples()[0], folders]
    monkey = Monkey(player, random.Random(f"{name} {seed}"), files)
    for _ in range(GESTURES):
        monkey.act()
    player.finish_jobs()
    if isinstance(player.screen, Playing):
        player.app.dialogs, game = [], player.screen.game
        built = set(player.ask(lambda simulation: simulation.world.layout()))
        saved = games.resume(read_save(game.saving(player.screen.markers.all)().path).state, 1)
        assert set(saved.world.layout()) == built


def test_a_damaged_save_that_opens_can_be_shown_and_saved(player, folders):
    """What only the window uses, such as the camera and the goals, gets past `test_fuzz`."""
    markers = (Marker("Mill", 3, 4),)
    game = factory(player, "mixing", seconds=20, pinned=("CuCuCuCu",)).screen.game
    sound, opened = game.saving(markers)().path, 0
    for seed in range(25 * LENGTH):
        damage_save(sound, folders / "damaged", random.Random(seed), table_share=0)
        try:
            opening = resume(folders / "damaged")
        except InputError:
            continue
        print("seed", seed)
        play(player.app, opening)
        for key in "PK":
            player.press(key)
            player.app.dialogs = []
        player.screen.game.saving(player.screen.markers.all)()
        opened += 1
    assert opened
