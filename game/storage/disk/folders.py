"""Where a player's files live. A folder is made when it is first asked for."""

import os
from itertools import count
from pathlib import Path

from platformdirs import user_data_path

from game.errors import InputError


def data_folder() -> Path:
    """This folder holds the others, and may not exist yet."""
    return user_data_path("shapemill", appauthor=False)


def saves_folder() -> Path:
    return _folder("saves")


def blueprints_folder() -> Path:
    return _folder("blueprints")


def packs_folder() -> Path:
    return _folder("packs")


def screenshots_folder() -> Path:
    return _folder("screenshots")


def new_picture_path(stem: str) -> Path:
    """The first name in the screenshots' folder that is free, with a number after the stem."""
    paths = (screenshots_folder() / f"{stem} {number}.png" for number in count(1))
    return next(path for path in paths if not os.path.lexists(path))


def logs_folder() -> Path:
    return _folder("logs")


def _folder(name: str) -> Path:
    folder = data_folder() / name
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make the folder {folder}: {error.strerror}") from None
    return folder
