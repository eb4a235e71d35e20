"""The player's preferences, kept in the platform's configuration folder."""

import json
from itertools import count
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

import msgspec
from msgspec import Meta
from platformdirs import user_config_path

from game.errors import InputError
from game.storage.disk.nesting import check_nesting
from game.storage.disk.replacing import copy_whole, replacing

MIN_RENDER_SCALE = 0.25
MAX_BYTES = 2**20

RendererName = Literal["auto", "software", "gpu"]
_Volume = Annotated[int, Meta(ge=0, le=100)]


class Settings(msgspec.Struct, frozen=True):
    """Each field's name is its key in the settings file."""

    render_scale: Annotated[float, Meta(ge=MIN_RENDER_SCALE, le=1)] = 1.0
    """The world is drawn at this share of the window's width and height, and then stretched."""
    interface_scale: Annotated[float, Meta(ge=0.5, le=4)] | None = None
    """With None, the scale follows the window's size."""
    fullscreen: bool = False
    colour_patterns: bool = False
    frame_cap: Annotated[int, Meta(ge=10, le=1000)] | None = None
    """None is the display's own rate."""
    parallel_rendering: bool = True
    simulation_threads: Annotated[int, Meta(ge=1, le=256)] | None = None
    """None is one for each processor."""
    volume: _Volume = 80
    building_volume: _Volume = 100
    delivery_volume: _Volume = 100
    music_volume: _Volume = 80
    factory_volume: _Volume = 100
    train_volume: _Volume = 100
    autosave_minutes: Annotated[int, Meta(ge=0, le=1440)] = 5
    """With 0, the game never autosaves."""
    keys: dict[str, Annotated[tuple[str, ...], Meta(max_length=2)]] = {}
    """The names of the keys of each action that the player has rebound."""
    favourites: tuple[str, ...] = ()
    """What the toolbar's shelf holds: `starter/` and a design's name, or `blueprints/` and a file's
    path in the library."""
    floor_above: bool = True
    """The floor above the player's shows faintly."""
    renderer: RendererName = "auto"
    """`auto` takes the GPU where that is safe and worth it."""


class Stored(NamedTuple):
    document: dict[str, Any]
    """It holds the file's valid settings, and any keys that only a newer version knows."""
    faults: list[str]

    @property
    def settings(self) -> Settings:
        return msgspec.convert(self.document, Settings, strict=False)


def settings_path() -> Path:
    return user_config_path("shapemill", appauthor=False) / "settings.json"


def read_settings() -> Stored:
    """A wrong value spoils only itself. The file is left as it is."""
    try:
        document = _read_document(settings_path())
    except InputError as error:
        return Stored({}, [str(error)])
    stored = Stored({}, [])
    for name, value in document.items():
        try:
            msgspec.convert({name: value}, Settings, strict=False)
            stored.document[name] = value
        except msgspec.ValidationError as error:
            stored.faults.append(f"{name}: {str(error).partition(' - at ')[0]}")
    return stored


def write_settings(changes: dict[str, Any]) -> None:
    """Change these in the file, and nothing else. A faulty file is first copied aside, whole."""
    path, (document, faults) = settings_path(), read_settings()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as file:
            file.write(msgspec.json.format(msgspec.json.encode(document | changes)) + b"\n")
            file.flush()
            if faults:
                copy_whole(path, aside_path())
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def aside_path() -> Path:
    """Where a faulty file would be put."""
    paths = (settings_path().with_name(f"settings-faulty-{number}.json") for number in count(1))
    return next(path for path in paths if not path.exists())


def _read_document(path: Path) -> dict[str, Any]:
    try:
        if not path.exists():
            return {}
        if not path.is_file() or path.stat().st_size > MAX_BYTES:
            raise InputError(f"it is not an ordinary file of at most {MAX_BYTES:,} bytes")
        if not (content := path.read_bytes()).strip():
            raise InputError("there is nothing in it")
        # The standard library reads what editors write: UTF-16, or a byte-order mark.
        # NaN and Infinity become text, so that they spoil only their own setting.
        check_nesting(text := json.dumps(json.loads(content, parse_constant=str)).encode())
        return msgspec.json.decode(text, type=dict[str, Any])
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}") from None
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        raise InputError(str(error)) from None
