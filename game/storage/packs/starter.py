"""Writes a small working pack to start from."""

import re
from importlib.resources import files
from pathlib import Path

from game.catalog.pack import FOLDERS, HEADER, OWN_NAME
from game.errors import InputError

_PLACEHOLDER = "my-pack"


def write_starter(folder: Path) -> str:
    """The pack is called after its folder, as far as a name can be. Returns that name."""
    words = re.findall("[a-z0-9]+", folder.resolve().name.lower())
    name = "-".join(words).lstrip("0123456789-")[:40]
    name = _PLACEHOLDER if name in ("", OWN_NAME) else name
    starter = files("game.assets") / "starter"
    header = (starter / HEADER).read_text("utf-8").replace(_PLACEHOLDER, name)
    header = header.replace("My pack", name.replace("-", " ").capitalize())
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if any(not each.name.startswith(".") for each in folder.iterdir()):
            raise InputError("it already holds files, which a new pack must not replace")
        (folder / HEADER).write_text(header, "utf-8")
        for inner in FOLDERS:
            (folder / inner).mkdir()
            for file in (starter / inner).iterdir():
                (folder / inner / file.name).write_bytes(file.read_bytes())
    except OSError as error:
        raise InputError(f"the pack cannot be written: {error.strerror}") from None
    return name
