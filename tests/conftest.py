from pathlib import Path

import pytest


def pytest_addoption(parser):
    parser.addoption(
        "--shapez2",
        type=Path,
        help="folder of shapez 2 reference data: blueprints/, buildings.json, expected.json, "
        "operations.json",
    )


@pytest.fixture(scope="session")
def shapez2(request):
    folder = request.config.getoption("--shapez2")
    if folder is None:
        pytest.skip("needs --shapez2=FOLDER")
    return folder
