import shutil
import sys
from contextlib import suppress
from itertools import compress
from pathlib import Path

import pytest

WINDOW_TESTS = Path(__file__).with_name("ui")


def pytest_addoption(parser):
    parser.addoption(
        "--shapez2",
        type=Path,
        help="folder of shapez 2 reference data: blueprints/, buildings.json, expected.json, "
        "operations.json",
    )
    parser.addoption(
        "--renew-pictures", action="store_true", help="replace the tests' pictures/*.png"
    )
    parser.addoption("--long", action="store_true", help="run only the tests that are marked long")
    parser.addoption(
        "--opengl", action="store_true", help="fail, and do not skip, where there is no OpenGL 3.3"
    )
    parser.addoption(
        "--desktop",
        choices=("x11", "wayland", "wine"),
        default="x11",
        help="where test_real_window.py plays; .ci/wayland and .ci/wine set up the last two",
    )
    parser.addoption(
        "--standalone",
        type=Path,
        help="the program that `start.py build` made, for test_built.py and test_real_window.py",
    )


def pytest_collection_modifyitems(config, items):
    """The long tests are a run of their own, so that the usual one stays within minutes."""
    is_wanted = [
        bool(item.get_closest_marker("long")) == config.getoption("--long") for item in items
    ]
    config.hook.pytest_deselected(items=[i for i, w in zip(items, is_wanted, strict=True) if not w])
    items[:] = compress(items, is_wanted)


def warm_up():
    """The imports are here, so that a run which needs no warm-up does not load pygame."""
    from game.kernels.declared import KERNELS
    from game.ui import warmup

    warmup.warm_up()
    return [kernel.dispatcher for kernel in KERNELS]


@pytest.hookimpl(tryfirst=True)
def pytest_sessionstart(session):
    """Fills an empty cache once, since otherwise each worker would compile every kernel."""
    if session.config.getoption("numprocesses"):
        warm_up()


@pytest.fixture(scope="session")
def warmed_kernels(request):
    """A run that includes a test of the window, as a full run does, starts with the warm-up.

    Any other run loads just the kernels that it calls.
    """
    if not any(item.path.is_relative_to(WINDOW_TESTS) for item in request.session.items):
        return []
    kernels = warm_up()
    assert [kernel for kernel in kernels if not kernel.signatures] == []
    return kernels


@pytest.fixture(autouse=True)
def nothing_compiles_after_the_warm_up(warmed_kernels):
    """An array of another type would compile its kernel again, and freeze a player's game."""
    before = {kernel: len(kernel.signatures) for kernel in warmed_kernels}
    yield
    grown = [kernel for kernel, count in before.items() if len(kernel.signatures) > count]
    assert {kernel.__name__: kernel.signatures[-1] for kernel in grown} == {}


@pytest.fixture(autouse=True)
def nothing_reaches_the_real_data_folder(tmp_path_factory, monkeypatch):
    """Any command that replaces a file keeps the old one there."""
    folder = tmp_path_factory.getbasetemp() / "user data"
    monkeypatch.setattr("game.storage.disk.folders.user_data_path", lambda *_, **__: folder)


@pytest.fixture(autouse=True)
def no_pack_stays_in_use():
    yield
    if kinds := sys.modules.get("game.catalog.kinds"):
        kinds.use_packs(())


@pytest.fixture
def check(request, tmp_path):
    """Holds pixels to a picture in the folder beside the test. A palette makes it smaller."""
    from tests import pictures  # It imports pygame.

    def against_picture(name, pixels, palette=False):
        file = request.path.with_name("pictures") / f"{name}.png"
        if request.config.getoption("--renew-pictures"):
            pictures.renew(pixels, file, palette)
        pictures.compare(pixels, file, tmp_path / f"{name}-diff.png")

    return against_picture


@pytest.fixture(scope="session")
def opengl(request):
    from game.render.gpu.opening import NoGpuError, open_gpu

    try:
        open_gpu(needs_hardware=False).device.close()
    except NoGpuError as error:
        is_missing = isinstance(error.__cause__, Exception)
        (pytest.skip if is_missing and not request.config.getoption("--opengl") else pytest.fail)(
            str(error)
        )


@pytest.fixture(scope="module")
def gpu(opengl):
    """A thread has one context at a time, so a module that makes its own must not use this."""
    from game.render.gpu.opening import unseen_gpu

    with unseen_gpu("gpu") as gpu:
        yield gpu
        assert gpu.device.context.error == "GL_NO_ERROR"


@pytest.fixture(scope="module")
def gpu_if_any(request):
    with suppress(pytest.skip.Exception):
        return request.getfixturevalue("gpu")


@pytest.fixture(scope="session")
def standalone(request, tmp_path_factory):
    """The program of `--standalone` in a read-only copy of its folder, or else None."""
    if not (program := request.config.getoption("--standalone")):
        yield None
        return
    folder = program.parents[2] if sys.platform == "darwin" else program.parent
    copy = tmp_path_factory.mktemp("standalone") / "Jeux vidéo" / folder.name
    shutil.copytree(folder, copy, symlinks=True)
    modes = {path: path.stat().st_mode for path in (copy, *copy.rglob("*"))}
    for path, mode in modes.items():
        path.chmod(mode & ~0o222)
    yield copy / program.relative_to(folder)
    written = set(copy.rglob("*")) - set(modes)  # Permissions do not stop root.
    for path, mode in modes.items():
        path.chmod(mode)
    shutil.rmtree(copy, ignore_errors=True)
    assert not written


@pytest.fixture(scope="session")
def symlinks(tmp_path_factory):
    """Windows makes them only with a privilege, and Wine reports success but makes none."""
    link = tmp_path_factory.mktemp("symlinks") / "link"
    with suppress(OSError):
        link.symlink_to(__file__)
    if not link.is_symlink():
        pytest.skip("needs symbolic links")


@pytest.fixture(scope="session")
def shapez2(request):
    folder = request.config.getoption("--shapez2")
    if folder is None:
        pytest.skip("needs --shapez2=FOLDER")
    return folder
