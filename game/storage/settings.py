"""The player's preferences, kept in the platform's configuration folder."""

from pathlib import Path
from typing import Annotated

import msgspec
from platformdirs import user_config_path

from game.errors import InputError

MIN_RENDER_SCALE = 0.25


class Settings(msgspec.Struct, frozen=True):
    render_scale: Annotated[float, msgspec.Meta(ge=MIN_RENDER_SCALE, le=1)] = 1.0
    """The world is drawn at this share of the window's width and height, and then stretched."""


def settings_path() -> Path:
    return user_config_path("shapemill", appauthor=False) / "settings.json"


def read_settings() -> Settings:
    path = settings_path()
    try:
        return msgspec.json.decode(path.read_bytes(), type=Settings)
    except FileNotFoundError:
        return Settings()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise InputError(f"{path}: {error}") from error


def write_settings(settings: Settings) -> None:
    path = settings_path()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(msgspec.json.format(msgspec.json.encode(settings)))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
