"""Runs the game that `start.py build` made. These tests need `--standalone=PROGRAM`."""

import json
import os
import re
import subprocess
import sys
from importlib.metadata import files
from pathlib import Path

import pygame
import pytest

from standalone.processors import environment_for, usable_processors

ROOT = Path(__file__).parents[2]
SAVE = ROOT / "saves" / "showcase.shapemill"
RUN = "run", SAVE, "--seconds", "60", "--json"
SHOT = "shot", SAVE, "--size", "640x400", "--out"
PRETENDING = {"x86-64-v2": {"NPY_DISABLE_CPU_FEATURES": "X86_V3"}}
PATIENCE = 600


def output_of(command, environment):
    done = subprocess.run(
        command, env=environment, input=b"", capture_output=True, timeout=PATIENCE
    )
    assert done.returncode == 0, done.stderr.decode(errors="replace")
    return done.stdout.decode()


def from_source(*arguments):
    """The build has left these kernels in the cache."""
    program = "import sys; from game.cli.main import main; sys.exit(main())"
    environment = os.environ | environment_for(usable_processors()[0])
    return output_of([sys.executable, "-c", program, *arguments], environment)


class Newcomer:
    """A player with no Python and an empty home folder."""

    def __init__(self, program, home):
        self._program, self.home = program, home
        # On Windows, Python reads the kind of machine from PROCESSOR_ARCHITECTURE.
        kept = ("DISPLAY", "XAUTHORITY", "SYSTEMROOT", "TEMP", "TMP", "WINE", "PROCESSOR_")
        self.environment = {
            **{name: value for name, value in os.environ.items() if name.startswith(kept)},
            **dict.fromkeys(("HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"), str(home)),
            "PATH": "",
            "SDL_AUDIODRIVER": "dummy",
        }

    def __call__(self, *arguments):
        return output_of([self._program, *arguments], self.environment)

    def compiled(self):
        return list(self.home.rglob("*.code"))


@pytest.fixture
def newcomer(standalone, tmp_path):
    if not standalone:
        pytest.skip("needs --standalone=PROGRAM")
    return Newcomer(standalone, tmp_path)


@pytest.fixture(params=usable_processors())
def on_any_processor(request, newcomer):
    newcomer.environment |= PRETENDING.get(request.param, {})
    yield newcomer
    assert newcomer.compiled() == []


def test_a_new_game_runs_in_a_window_and_loads_every_kernel(on_any_processor, tmp_path):
    stages = on_any_processor("-Pm", "game.cli.timed_start", tmp_path, "--seed", "1")
    assert {"game", "everything"} <= set(stages.split())


def test_a_factory_runs_and_looks_as_it_does_from_source(on_any_processor, tmp_path):
    hashes, pixels = set(), set()
    for number, shapemill in enumerate((from_source, on_any_processor)):
        hashes.add(json.loads(shapemill(*RUN))["hash"])
        shapemill(*SHOT, picture := tmp_path / f"{number}.png")
        pixels.add(pygame.image.tobytes(pygame.image.load(picture), "RGB"))
    assert len(hashes) == len(pixels) == 1


def test_kernels_are_compiled_again_for_a_processor_that_has_none(newcomer):
    cut = "shape", "cut", "CrRgSbWy"
    newcomer.environment |= environment_for("apple-m2" if sys.platform == "darwin" else "generic")
    assert newcomer(*cut) == from_source(*cut)
    assert newcomer.compiled()


def test_the_starter_pack_is_there_and_has_no_faults(newcomer, tmp_path):
    newcomer("pack", "new", tmp_path / "mine")
    assert "has no faults" in newcomer("pack", "check", tmp_path / "mine")


def test_the_shaders_are_there(newcomer, opengl, tmp_path):
    newcomer(*SHOT, tmp_path / "gpu.png", "--renderer", "gpu")
    assert len(set(pygame.surfarray.array2d(pygame.image.load(tmp_path / "gpu.png")).flat)) > 1000


@pytest.mark.skipif(sys.platform != "win32", reason="only there is SDL found by its name")
def test_the_only_sdl_is_the_one_that_pygame_loads(newcomer, standalone):
    """With a second, the game dies as it tries the GPU."""
    assert [file.parent.name for file in standalone.parent.rglob("SDL2.dll")] == ["pygame"]


@pytest.fixture
def packed(newcomer, standalone):
    """Every file of the game, by its name."""
    folder = standalone.parents[1] if sys.platform == "darwin" else standalone.parent
    return {file.name: file for file in folder.rglob("*")}


def test_the_licences_are_there(packed):
    text = packed["Licences.txt"].read_text("utf-8")
    for name in ("Python", "numba", "llvmlite", "numpy", "pygame-ce", "pygame_gui", "moderngl"):
        assert f"=\n{name} " in text
    assert "GNU LESSER GENERAL PUBLIC" in text and "SIL OPEN FONT LICENSE" in text
    assert "Apache License" in text and "END OF TERMS AND CONDITIONS" in text


def test_each_library_and_typeface_that_comes_with_pygame_has_a_notice(packed):
    """pygame-ce's wheels have no licences for them, so `notices.txt` must be kept in step."""
    theirs = {file.name for file in files("pygame-ce")} & set(packed)
    named = re.compile(r"(?:lib)?([a-z]+).*(?:\.dll|\.dylib|\.so\.[\d.]+|\.ttf)")
    libraries = {found[1] for name in theirs if (found := named.fullmatch(name.lower()))}
    notices = (ROOT / "standalone" / "notices.txt").read_text("utf-8")
    assert notices in packed["Licences.txt"].read_text("utf-8")
    assert "sdl" in libraries
    assert libraries <= set(re.findall(r"\blib([a-z]+)", notices.lower()))
