import json

import pygame
import pytest

from game.render.art import patterns
from game.storage.saves.read_write import read_save
from game.storage.settings import Settings, read_settings, settings_path
from game.ui.input import keys
from game.ui.input.keys import DEFAULTS, Action, Key, key_names
from game.ui.input.rebinding import FIXED, bindings_from, chosen_for
from game.ui.launch import start
from game.ui.menus.key_settings import KeySettings, title_of
from game.ui.sound import speaker
from game.ui.sound.cues import Cue
from game.world.layout import Building


def open_page(player, page):
    player.press("ESCAPE")
    player.choose("Settings")
    player.choose(page)


def back_to_the_game(player):
    player.press("ESCAPE", "ESCAPE")
    assert not player.app.dialog


def picture_of(panel):
    return pygame.image.tobytes(panel.sheet.image, "RGBA")


def test_performance_settings_apply_at_once_are_kept_and_can_be_reset(player):
    open_page(player.start(), "Performance")
    for name in ("Render scale: 50%", "Parallel rendering: Off", "Frame cap: 30"):
        player.choose(name)
    options = player.screen.game.renderer.options
    assert (options.scale, options.parallel) == (0.5, False)
    assert read_settings().settings == Settings(0.5, parallel_rendering=False, frame_cap=30)
    player.choose("Reset this page")
    assert (options.scale, options.parallel, read_settings().settings) == (1, True, Settings())


def test_the_simulation_takes_the_chosen_threads(player, monkeypatch):
    monkeypatch.setattr("game.sim.tick.scheduler.usable_cores", lambda: 3)
    open_page(player.start(), "Performance")
    for label, threads in (("1", 1), ("Auto", 3)):
        player.choose(f"Simulation threads: {label}")
        assert player.ask(lambda simulation: simulation._scheduler.threads) == threads


def test_the_loop_waits_for_the_frame_cap(player, monkeypatch):
    rates = []

    class Clock:
        def tick(self, rate):
            rates.append(rate)
            player.app.change_settings(frame_cap=30)
            player.app.running = len(rates) < 2
            return 16

    monkeypatch.setattr(pygame, "Clock", Clock)
    player.app.run()
    assert rates == [60, 30]


def test_the_interface_grows_only_as_far_as_the_window_has_room(player):
    open_page(player.start(), "Display")
    player.choose("Interface scale: 200%")
    assert player.app.theme.scale < 1.1
    player.resize((2560, 1440))
    assert player.app.theme.scale == 2
    player.choose("Interface scale: 75%")
    assert player.app.theme.scale == 0.75


def test_fullscreen_and_back(player):
    player.start().press("F11")
    assert player.app.window.size == pygame.display.get_desktop_sizes()[0]
    assert read_settings().settings.fullscreen
    open_page(player, "Display")
    player.choose("Fullscreen: Off")
    assert player.app.window.size == (1280, 720)


def test_fullscreen_is_switched_over_a_dialog_unless_its_key_types_or_is_being_bound(player):
    open_page(player.start(), "Looking")
    player.press("F11")
    assert player.app.settings.fullscreen
    player.choose("Screenshot 1")
    player.press("F11")
    assert player.app.settings.fullscreen and player.app.settings.keys["screenshot"] == ("F11",)
    player.choose("Fullscreen 1")
    player.press("U", "U")
    assert player.app.settings.fullscreen and player.app.settings.keys["fullscreen"] == ("U",)


def test_patterns_show_at_once(player):
    open_page(player.start(), "Display")
    player.choose("Colour-blind patterns: On")
    assert patterns.shown
    assert player.screen.game.renderer.scene.slots._sprites.patterned


def test_a_volume_follows_a_drag_and_stops_at_its_end(player):
    open_page(player.start(), "Sound")
    track = player.spots()["Deliveries"].rect
    player.button(True, track.center)
    player.frames()
    assert player.app.settings.delivery_volume == 50
    player.point((0, 0))
    player.button(False, (0, 0))
    player.point(track.midright)
    player.frames()
    assert read_settings().settings.delivery_volume == 0
    assert (
        speaker.volumes[Cue.DELIVER] == speaker.volumes[Cue.GOAL] == 0 < speaker.volumes[Cue.PLACE]
    )


def test_building_refusing_delivering_and_deleting_are_heard(player, monkeypatch):
    heard = []
    monkeypatch.setattr("game.ui.hud.sound_cues.play", heard.append)
    belts = [Building("belt", x, 2) for x in range(-11, -3)]
    player.start(*belts).press("2")
    player.drag((6, -6))
    player.drag((-12, 2))
    player.ask(lambda simulation: simulation.advance(1800))
    player.press("ESCAPE")
    player.drag((-8, 2), button=pygame.BUTTON_RIGHT)
    assert list(dict.fromkeys(heard)) == [Cue.REFUSE, Cue.PLACE, Cue.DELIVER, Cue.DELETE]


def test_a_rebound_key_works_the_old_one_does_not_and_the_guide_follows(player):
    before = picture_of(player.start().screen.guide)
    open_page(player, "Looking")
    player.choose("Floor up 1")
    player.press("LSHIFT", "F9")
    back_to_the_game(player)
    player.press("E", "F9")
    assert player.camera.floor == 1
    assert key_names()[Action.FLOOR_UP] == "F9"
    assert picture_of(player.screen.guide) != before
    assert json.loads(settings_path().read_text()) == {"keys": {"floor_up": ["F9"]}}


def test_a_key_in_use_is_swapped_and_reset_brings_all_back(player):
    open_page(player.start(), "Looking")
    player.choose("Floor up 1")
    player.press("S", mod=pygame.KMOD_LCTRL)
    assert read_settings().settings.keys == {"floor_up": ("Ctrl+S",), "save": ("E",)}
    player.choose("Floor down 2")
    player.press("E")
    assert (key_names()[Action.SAVE], len(keys.bindings[Action.FLOOR_DOWN])) == ("None", 2)
    player.button(True, player.spots()["Move north 1"].rect.center, pygame.BUTTON_RIGHT)
    player.choose("Move south 1")
    player.press("ESCAPE")
    assert (key_names()[Action.NORTH], key_names()[Action.SOUTH]) == ("Up", "S")
    player.choose("Reset all keys")
    assert (keys.bindings, read_settings().settings) == (DEFAULTS, Settings())


def test_every_action_has_a_row_of_its_own_that_fits(player):
    open_page(player.start(), "Display")
    rows = []
    for page in KeySettings(player.app).pages:
        player.choose(page)
        spots = player.spots()
        rows += [name[:-2] for name in spots if name.endswith(" 2")]
        rects = [spot.rect for spot in spots.values()]
        assert all(len(rect.collidelistall(rects)) == 1 for rect in rects)
    assert sorted(rows) == sorted(title_of(action) for action in Action if action not in FIXED)


def test_every_key_survives_being_stored():
    for key in [*(Key(code) for code in range(42, 512)), *(Key(ord(c), True) for c in "q#é/ж")]:
        chosen = chosen_for(DEFAULTS | {Action.ROTATE: (key,)}, {})
        assert bindings_from(chosen)[Action.ROTATE] == (key,)


def test_keys_written_by_hand_cannot_clash_or_take_escape():
    chosen = {"home": ("F", "ESCAPE"), "rotate": ("F", "nonsense"), "back": (), "fly": ("Y",)}
    bindings = bindings_from(chosen)
    assert bindings[Action.HOME] == DEFAULTS[Action.MIRROR]
    assert bindings[Action.MIRROR] == bindings[Action.ROTATE] == ()
    assert bindings[Action.BACK] == DEFAULTS[Action.BACK]
    assert chosen_for(DEFAULTS, chosen) == {"fly": ("Y",)}
    assert bindings_from({}) == DEFAULTS


def test_launch_adopts_what_is_sound_and_tells_of_the_rest(player):
    settings_path().write_text('{"keys": {"home": ["F9"]}, "render_scale": 7}')
    start(player.app, None, {"frame_cap": 30})
    assert key_names()[Action.HOME] == "F9"
    assert player.app.dialog.lines[1].startswith("render_scale: ")
    player.app.change_settings(volume=5)
    assert read_settings().document == {"keys": {"home": ["F9"]}, "volume": 5}


def test_settings_that_cannot_be_kept_still_apply_and_are_complained_of_once(
    player, folders, monkeypatch
):
    (folders / "file").touch()
    monkeypatch.setattr("game.storage.settings.user_config_path", lambda *_, **__: folders / "file")
    open_page(player.start(), "Performance")
    player.choose("Render scale: 50%")
    player.choose("OK")
    player.choose("Render scale: 75%")
    assert "Done" in player.spots()
    assert player.screen.game.renderer.options.scale == 0.75


@pytest.mark.parametrize(("interval", "saves"), [("1 min", 1), ("2 min", 0), ("Off", 0)])
def test_a_factory_that_only_runs_is_autosaved_at_the_interval(player, folders, interval, saves):
    open_page(player.start(), "Saving")
    player.choose(f"Autosave: {interval}")
    back_to_the_game(player)
    player.frames(1, 61)
    assert not player.app.dialog
    player.until(lambda: not player.app._jobs)
    written = [read_save(path).played // 10 for path in folders.glob("saves/*")]
    assert written == [6] * saves


def test_an_example_that_is_only_looked_at_is_not_autosaved(player, folders):
    player.start(is_copy=True).frames(1, 301)
    player.until(lambda: not player.app._jobs)
    assert not list(folders.glob("saves/*"))
