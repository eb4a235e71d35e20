"""Each command imports only what it uses, which is most of the time that a short one takes."""

import subprocess
import sys
from pathlib import Path

import pytest

from game.cli.bench.command import BENCHMARKS
from game.cli.main import COMMANDS, main

PROGRAM = """
import sys
from game.cli.main import main

assert main(sys.argv[1:]) == 0
print(*sys.modules, file=sys.stderr)
"""
EXAMPLE = Path(__file__).parents[2] / "saves" / "first-steps.shapemill"


@pytest.mark.parametrize(
    ("arguments", "unused"),
    [
        (["--help"], "numba pygame numpy rich"),
        (["bench", "--help"], "numba pygame rich game.catalog"),
        (["shape", "mix", "r", "g"], "pygame rich game.catalog game.sim"),
        (["export", EXAMPLE, "out.spz2bp"], "numba llvmlite pygame rich game.render"),
        (["run", EXAMPLE, "--seconds=0"], "pygame rich game.render game.autoplay game.cli.bench"),
        (["shot", EXAMPLE, "--out=x.png", "--size=64x64"], "moderngl rich game.ui.shell"),
        (["pack", "new", "new-pack"], "numba llvmlite pygame rich game.ui"),
    ],
)
def test_a_command_does_not_import(arguments, unused, tmp_path):
    command = [sys.executable, "-c", PROGRAM, *arguments]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert set(unused.split()) & set(done.stderr.split()) == set()


def test_the_menu_is_drawn_without_numba_or_the_screens_of_play(tmp_path):
    program = """if True:
        import os, pathlib, sys
        os.environ["SDL_VIDEODRIVER"] = "dummy"
        import game.cli.play
        from game.storage.disk import folders
        from game.storage.settings import Settings
        from game.ui import launch

        folders.user_data_path = lambda *_, **__: pathlib.Path.cwd()
        app = launch.App((1280, 720), Settings())
        app.engine.is_ready = lambda: False
        app.show(launch.MainMenu(app))
        app.frame(0)
        print(*sys.modules)
    """
    loaded = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, text=True)
    assert {"numba", "rich", "game.ui.play.playing"} & set(loaded.split()) == set()


@pytest.mark.parametrize(
    "command", [*COMMANDS, *(f"bench {name}" for name in BENCHMARKS), "pack new", "pack check"]
)
def test_each_command_is_found_and_has_its_own_help(command, capsys):
    assert main([*command.split(), "--help"]) == 0
    assert capsys.readouterr().out.startswith(f"Usage: shapemill {command} [OPTIONS]")
