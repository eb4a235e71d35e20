"""The files and folders that the docs name exist."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]
FOLDERS = ("game", "tests", "assets", "docs", "standalone", ".ci", ".github")
PACKAGES = [path.parent.name for path in ROOT.glob("game/*/__init__.py")]
EXISTING = [
    f"/{path.relative_to(ROOT).as_posix()}"
    for paths in (ROOT.glob("*"), *((ROOT / folder).rglob("*") for folder in FOLDERS))
    for path in paths
]


def missing_paths(text):
    """A path may leave out its first folders. Names in the player's data folder are not ours."""
    return [
        name
        for name in re.findall(r"`([\w./-]+)`", text)
        if name.endswith(".py") or name.startswith(tuple(f"{f}/" for f in (*FOLDERS, *PACKAGES)))
        if not any(path.endswith(f"/{name.rstrip('/')}") for path in EXISTING)
    ]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_paths_in_backticks_exist(page):
    assert missing_paths(page.read_text("utf-8")) == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    links = re.findall(r"\]\(([\w./-]+)[#)]", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_a_path_that_is_gone_is_noticed():
    text = "`game/cli/`, `sim/runner.py`, `autosaves/`, `sim/gone/`, `gone.py`, `ui/runner.py`"
    assert missing_paths(text) == ["sim/gone/", "gone.py", "ui/runner.py"]
