"""The commands that open the window or run its loop."""

import json
from itertools import pairwise

import pygame
import pytest

from game.cli.bench.flight import flight_over
from game.cli.factories.scenes import lines
from game.cli.main import main
from game.render.art.lettering import plain
from game.sim.snapshot import Detail
from game.ui.input import keys
from game.ui.widgets.desktop_clipboard import clipboard_text
from game.ui.widgets.dialogs import Prompt


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["play", "missing.shapemill"], "missing.shapemill"),
        (["play", __file__], "test_launching.py"),
        (["play", __file__, "--seed", "1"], "--seed"),
        (["play", "--copies", "2"], "--copies"),
        (["play", "--size", "large"], "--size"),
        (["play", "--render-scale", "nan"], "--render-scale"),
        (["play", "--renderer", "vulkan"], "--renderer"),
        (["bench", "frames", "missing.spz2bp"], "missing.spz2bp"),
    ],
)
def test_bad_input_gets_one_line(capsys, arguments, cause):
    assert main(arguments) == 2
    out, error = capsys.readouterr()
    assert (out, error.count("\n")) == ("", 1)
    assert cause in error


def test_the_flight_always_moves_over_buildings_and_keeps_to_each_level():
    layout = lines(20_000)
    zooms = {Detail.NEAR: (64, 16), Detail.MIDDLE: (15, 6), Detail.FAR: (5, 0.25)}
    flight, area = flight_over(layout, zooms, 90), layout.area()
    for detail, path in flight.items():
        assert len(path) == 90
        assert (path[0].zoom, path[-1].zoom) == pytest.approx(zooms[detail])
        assert all(first[:2] != second[:2] for first, second in pairwise(path))
        for x, y, zoom in path:
            assert area.left - 61 / zoom < x < area.right + 61 / zoom
            assert area.top - 61 / zoom < y < area.bottom + 61 / zoom


def test_bench_frames_reports_each_level_and_saving_and_saves_nothing(
    folders, blueprint, capsys, monkeypatch
):
    monkeypatch.setenv("SDL_VIDEODRIVER", "no-such-display")
    options = [
        "--size",
        "640x360",
        "--frames",
        "6",
        "--copies",
        "2",
        "--renderer",
        "software",
        "--json",
    ]
    assert main(["bench", "frames", str(blueprint), *options]) == 0
    report = json.loads(capsys.readouterr().out)
    levels = report["levels"]
    assert (report["buildings"], report["renderer"]) == (6, "software")
    assert {name: level["frames"] for name, level in levels.items()} == dict.fromkeys(
        ("near", "middle", "far"), 6
    )
    for figure, worst in (("frame_ms_p50", max), ("frame_ms_p99", max), ("game_speed", min)):
        assert report[figure] == worst(level[figure] for level in levels.values())
    savings = {"overdraw_cache", "detail_levels", "parallel_gathering", "parallel_drawing"}
    assert set(report["savings"]) == savings
    assert not list(folders.glob("saves/*"))


def test_a_key_that_is_none_and_a_clipboard_that_is_not_text_do_no_harm(player, monkeypatch):
    monkeypatch.setattr(pygame.scrap, "get_text", b"\xff".decode)
    assert clipboard_text() == ""
    assert keys._name(999_999_999) == "?"


def test_a_prompt_keeps_joiners_and_text_that_was_not_edited():
    answers = []
    for text in ("a\u200db", "two\nlines\0"):
        Prompt("Name", "", text, answers.append, 50).confirm()
    assert answers == ["a\u200db", "two\nlines\0"]
    assert plain("a\u200cb\0") == "a\u200cb\ufffd"
