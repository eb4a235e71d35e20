import multiprocessing
import sys

import pygame
import pytest

from standalone import entry


@pytest.fixture
def double_click(monkeypatch):
    """Starts the game as Windows does a program with no console. It gives the status and what
    message boxes said."""

    def start(*arguments):
        boxes = []
        with monkeypatch.context() as patch:
            patch.setenv("NUMBA_CPU_NAME", "left alone")
            patch.setattr(multiprocessing, "freeze_support", lambda: None)
            patch.setattr(pygame.display, "message_box", lambda _, text, **__: boxes.append(text))
            patch.setattr(sys, "argv", ["Shapemill.exe", *map(str, arguments)])
            patch.setattr(sys, "stdout", None)
            patch.setattr(sys, "stderr", None)
            return entry.main(), boxes

    return start


def test_with_no_console_a_command_can_still_print(double_click):
    assert double_click("--help") == (0, [])


def test_a_file_dropped_on_the_program_is_opened_and_its_fault_is_shown(double_click, tmp_path):
    (file := tmp_path / "Mill.shapemill").write_text("not a save")
    status, (box,) = double_click(file)
    assert status == 2 and box.startswith(f"{file}: ")
