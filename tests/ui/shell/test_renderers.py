"""Which back end the window takes. SDL's offscreen display has OpenGL, and passes for a desktop."""

import json
import os
import subprocess
import sys
import time
from contextlib import ExitStack, closing

import pygame
import pytest

from game.cli.main import main
from game.render.gpu import device, shaders
from game.storage.saves.read_write import read_save
from game.storage.settings import Settings, read_settings
from game.ui.menus.settings_screen import SettingsScreen
from game.ui.shell import display
from game.ui.shell.app import App
from tests.pictures import compare_back_ends
from tests.ui.conftest import Player

SIZE = (480, 300)
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs EGL")


@pytest.fixture
def launch(opengl, folders, monkeypatch):
    """Each call closes the window of the one before."""
    monkeypatch.setenv("SDL_VIDEODRIVER", "offscreen")
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    monkeypatch.setattr(display, "is_unseen", lambda: False)
    monkeypatch.setattr(device.Device, "is_hardware", True)
    with ExitStack() as afterwards:

        def start(renderer="auto"):
            afterwards.close()
            return Player(afterwards.enter_context(closing(App(SIZE, Settings(renderer=renderer)))))

        start.close = afterwards.close
        yield start


def advice(player):
    return SettingsScreen(player.app)._renderer_advice()


def on_gpu(player):
    player.frames(4)
    assert player.app.display.window.opengl == bool(player.app.display.outlet.gpu)
    return player.app.display.window.opengl


@pytest.mark.parametrize(
    ("name", "is_hardware"),
    [
        ("llvmpipe (LLVM 15.0.6, 256 bits)", False),
        ("zink Vulkan 1.3(llvmpipe (LLVM 17.0.6, 256 bits) (MESA_LLVMPIPE))", False),
        ("Apple Software Renderer", False),
        ("D3D12 (Microsoft Basic Render Driver)", False),
        ("AMD Radeon RX 6600 (navi23, LLVM 15.0.6, DRM 3.49)", True),
        ("Mesa Intel(R) UHD Graphics 620 (KBL GT2)", True),
        ("Apple M2", True),
    ],
)
def test_a_driver_that_draws_on_the_processor_is_known_by_its_name(name, is_hardware):
    assert (not device._IMITATIONS.search(name)) == is_hardware


def test_auto_takes_real_hardware_only_but_the_player_may_insist(launch, monkeypatch, folders):
    player = launch()
    assert on_gpu(player)
    assert advice(player).startswith("Drawing on ")
    monkeypatch.setattr(device.Device, "is_hardware", False)
    player = launch()
    assert not on_gpu(player)
    assert advice(player) == "Drawing on the CPU: OpenGL has no graphics card to run on."
    assert not player.app.dialog
    assert not (folders / "gpu.txt").exists()
    assert on_gpu(launch("gpu"))


@pytest.mark.parametrize(
    ("right", "wrong", "said"),
    [
        ("tinted.a <= 127", "true", "test picture wrong"),
        ("ivec4(16, 8, 0, 24)", "ivec4(0, 8, 16, 24)", "test picture wrong"),
        ("void main", "void main(", "GLSL Compiler failed"),
    ],
)
def test_a_driver_that_draws_wrong_is_refused(right, wrong, said, launch, monkeypatch):
    monkeypatch.setattr(device, "source_of", lambda f: shaders.source_of(f).replace(right, wrong))
    player = launch("gpu")
    assert not on_gpu(player)
    assert said in advice(player)


@pytest.mark.parametrize(
    ("frames", "fault", "counts"), [(0, "", True), (4, "", False), (4, "Segfault", True)]
)
def test_after_a_death_in_the_driver_software_draws_until_the_player_chooses(
    frames, fault, counts, launch, folders
):
    launch("gpu").frames(frames)
    left = (folders / "gpu.txt").read_bytes()
    launch.close()
    (folders / "gpu.txt").write_bytes(left)
    (folders / "logs").mkdir(exist_ok=True)
    (folders / "logs" / "pending.txt").write_text(fault)
    assert on_gpu(launch("gpu")) != counts
    (folders / "logs" / "pending.txt").unlink()
    if counts:
        player = launch("gpu")
        assert not on_gpu(player)
        assert "crashed" in advice(player)
        player.app.change_settings(renderer="gpu")
        assert on_gpu(player)
    launch.close()
    assert not (folders / "gpu.txt").exists()


def test_a_factory_goes_on_through_changes_of_back_end(launch, folders, tmp_path):
    player = launch("software").start()
    app, seen = player.app, []
    player.press("SPACE")
    for renderer in ("gpu", "software", "auto"):
        app.change_settings(renderer=renderer)
        # The picture is taken before the renderer has seen the new window.
        player.screen.saver.screenshot()
        assert on_gpu(player) == (renderer != "software")
        assert app.window.size == SIZE
        player.until(lambda: app.is_still)
        seen.append(pygame.surfarray.array3d(player.screen.game.picture()))
    compare_back_ends(seen[1], seen[0], tmp_path / "diff.png")
    assert read_settings().settings.renderer == "auto"
    player.chord("S")
    assert read_save(player.screen.game.path).thumbnail.startswith(b"\x89PNG")
    assert [pygame.image.load(f).size for f in folders.glob("screenshots/*")] == [SIZE] * 3

    app.display.outlet.gpu.device.fault = "GL_OUT_OF_MEMORY"
    assert not on_gpu(player)
    assert advice(player) == "Drawing on the CPU: the GPU failed with GL_OUT_OF_MEMORY."


@pytest.mark.parametrize("allocates", [False, True])
def test_software_takes_over_from_a_driver_that_only_sets_a_flag(allocates, launch):
    """A driver may put off finding a texture's memory until it is written or drawn in."""
    player = launch("gpu")
    assert on_gpu(player)
    failing = player.app.display.outlet.gpu.device
    failing.context.buffer(reserve=2**45)
    if allocates:
        with failing.working():
            failing.sheet(SIZE)
    else:
        time.sleep(1.1 * device.CHECKS_APART)
    assert not on_gpu(player)
    assert advice(player) == "Drawing on the CPU: the GPU failed with GL_OUT_OF_MEMORY."


def test_on_a_display_with_no_opengl_the_window_opens_in_software(folders):
    script = """if True:
        import sys
        from game.storage.disk import folders
        from game.ui.shell import display
        folders.user_data_path = lambda *_, **__: __import__("pathlib").Path(sys.argv[1])
        display.is_unseen = lambda: False
        shown = display.Display((64, 64), "gpu")
        shown.show(shown.begin_frame(), True)
        print(shown.refusal, "moderngl" in sys.modules)
    """
    environment = {**os.environ, "SDL_VIDEODRIVER": "dummy"}
    said = subprocess.check_output([sys.executable, "-c", script, folders], env=environment)
    assert said.strip() == b"there is no OpenGL 3.3 False"


def test_without_moderngl_only_a_command_that_insists_fails(launch, blueprint, capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "moderngl", None)
    player = launch()
    assert not on_gpu(player)
    assert "moderngl is not installed" in advice(player)
    shot = ["shot", str(blueprint), "--out", str(blueprint.with_name("x.png")), "--size", "64x64"]
    assert main([*shot, "--renderer", "auto"]) == 0
    assert main([*shot, "--renderer", "gpu"]) == 2
    assert "--renderer gpu: moderngl is not installed" in capsys.readouterr().err


@pytest.mark.parametrize("size", [["--size", "200x120"], ["--poster", "600"]])
def test_a_shot_is_the_same_from_either(size, opengl, blueprint, tmp_path):
    files = [tmp_path / "software.png", tmp_path / "gpu.png"]
    for file in files:
        assert (
            main(["shot", str(blueprint), "--out", str(file), *size, "--renderer", file.stem]) == 0
        )
    software, gpu = (pygame.surfarray.array3d(pygame.image.load(file)) for file in files)
    compare_back_ends(software, gpu, tmp_path / "diff.png")
    assert (software != gpu).any()


def test_bench_frames_times_the_main_thread_on_the_gpu(
    opengl, folders, blueprint, capsys, monkeypatch
):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    options = ["--size", "320x200", "--frames", "3", "--no-savings", "--renderer", "gpu", "--json"]
    assert main(["bench", "frames", str(blueprint), *options]) == 0
    report = json.loads(capsys.readouterr().out)
    assert report["renderer"] == "gpu"
    assert report["levels"].keys() == report["main_thread"]["levels"].keys()
    assert report["main_thread"]["levels"]["near"]["draw_calls"] >= 3
