from pathlib import Path

import pytest

from game.kernels import uncompiled
from game.ui.warmup import WARMUP
from tests import pictures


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


@pytest.hookimpl(tryfirst=True)
def pytest_sessionstart(session):
    """Or each of the processes that share the tests would compile every kernel."""
    if session.config.getoption("numprocesses") and uncompiled():
        for _, step in WARMUP:
            step()


@pytest.fixture
def check(request, tmp_path):
    """Holds pixels to a picture in the folder beside the test. A palette makes it smaller."""

    def against_picture(name, pixels, palette=False):
        file = request.path.with_name("pictures") / f"{name}.png"
        if request.config.getoption("--renew-pictures"):
            pictures.renew(pixels, file, palette)
        pictures.compare(pixels, file, tmp_path / f"{name}-diff.png")

    return against_picture


@pytest.fixture(scope="session")
def shapez2(request):
    folder = request.config.getoption("--shapez2")
    if folder is None:
        pytest.skip("needs --shapez2=FOLDER")
    return folder
