"""`start.py`, in a folder of its own."""

import os
import runpy
import shutil
import signal
import subprocess
import sys
import venv
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
SLOW_TO_SAVE = """
import signal, sys, time
signal.signal(signal.SIGINT, lambda *_: (time.sleep(0.4), print("saved"), sys.exit()))
print("playing", flush=True)
time.sleep(60)
"""
posix_only = pytest.mark.skipif(os.name == "nt", reason="needs links and process groups")


@pytest.fixture
def start(tmp_path):
    for name in ("start.py", "pyproject.toml"):
        shutil.copy(ROOT / name, tmp_path)
    return runpy.run_path(str(tmp_path / "start.py"))


@posix_only
def test_ctrl_c_lets_the_game_finish_saving(start, tmp_path):
    game = start["PROGRAMS"] / "shapemill"
    game.parent.mkdir(parents=True)
    game.write_text(f"#!{start['PYTHON']}{SLOW_TO_SAVE}")
    game.chmod(0o755)
    start["PYTHON"].symlink_to(sys.executable)
    shutil.copy(tmp_path / "pyproject.toml", start["HOME"] / "installed")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    command = [sys.executable, tmp_path / "start.py"]
    with subprocess.Popen(command, start_new_session=True, **pipes) as terminal:
        assert terminal.stdout.readline() == "playing\n"
        os.killpg(terminal.pid, signal.SIGINT)
        assert terminal.communicate() == ("saved\n", "")
    assert terminal.returncode == 0


@posix_only
def test_the_interpreter_is_linked_even_over_an_earlier_copy(start, monkeypatch):
    monkeypatch.setattr(venv.EnvBuilder, "_setup_pip", lambda *_: None)
    start["PROGRAMS"].mkdir(parents=True)
    start["PYTHON"].write_text("a copy that does not run")
    start["create_environment"]()
    assert start["PYTHON"].resolve() == Path(sys._base_executable).resolve()


def test_pip_shows_progress_and_a_library_with_no_wheel_gets_one_line(
    start, tmp_path, monkeypatch, capfd
):
    """The project is a stand-in that needs numba, of which there is only source."""
    (tmp_path / "numba-99.tar.gz").write_text("")
    (tmp_path / "needs.txt").write_text("numba>=99")
    run = subprocess.run

    def install_needs(command, **options):
        pip = command[1 : command.index("--editable")]
        offline = ["--isolated", "--dry-run", "--no-index", "--find-links", tmp_path]
        return run([sys.executable, *pip, *offline, "-r", "needs.txt"], **options)

    monkeypatch.setattr(venv, "create", lambda *_, **__: None)
    monkeypatch.setattr(subprocess, "run", install_needs)
    with pytest.raises(SystemExit, match=r"^Shapemill's libraries are not published for .*\.$"):
        start["install"](".")
    out, error = capfd.readouterr()
    assert out == "" and "Looking in links" in error and "ERROR" not in error


def test_being_offline_is_not_blamed_on_the_python(start):
    complaint = "WARNING: Retrying (Retry(total=4)) after ...\nERROR: No matching distribution"
    assert "internet connection" in start["explained"](complaint)


def test_an_old_python_gets_one_line_before_anything_is_installed(start, monkeypatch):
    monkeypatch.setattr(sys, "version_info", (3, 9, 6))
    with pytest.raises(SystemExit, match=r"needs Python 3\.11 or newer"):
        start["install"](".")
    assert not start["HOME"].exists()


def test_each_command_installs_once_and_again_when_its_python_has_gone(start, monkeypatch):
    def create(*_, **__):
        start["PROGRAMS"].mkdir(parents=True, exist_ok=True)
        start["PYTHON"].touch()

    def pip(command, **_):
        installed.append(command[-1])
        return subprocess.CompletedProcess(command, 0)

    installed = []
    monkeypatch.setattr(venv, "create", create)
    monkeypatch.setattr(subprocess, "run", pip)
    for target in (".", ".[dev]", ".", ".[dev]"):
        start["install"](target)
    start["PYTHON"].unlink()
    for target in (".", ".[dev]"):
        start["install"](target)
    assert installed == [".", ".[dev]"] * 2
