"""Factories to play: new ones, the player's saves and the shipped examples."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from importlib.resources import files
from itertools import count
from pathlib import Path

from game.campaign import games
from game.errors import InputError
from game.sim.simulation import Simulation
from game.storage.blueprints import read_blueprint
from game.storage.folders import saves_folder
from game.storage.saves import SUFFIX, Marker, Viewpoint, is_save, read_save
from game.world.rig import rig_for

MAX_SEED = 2**63 - 1
_LONGEST_NAME = 48
"""In characters, which leaves a file's name under 255 bytes."""


@dataclass(frozen=True)
class Opening:
    simulation: Simulation
    name: str
    path: Path | None = None
    """The player's own save. Anything else is saved under a new name in the saves folder."""
    viewpoint: Viewpoint | None = None
    markers: tuple[Marker, ...] = ()
    skipped: dict[str, int] = field(default_factory=dict)
    pinned: tuple[str, ...] = ()
    is_copy: bool = False
    """An example or a blueprint, which is not worth a save until the player changes it."""

    def __post_init__(self) -> None:
        games.watch(self.simulation)


def random_seed() -> int:
    return secrets.randbelow(1_000_000)


def parse_seed(text: str) -> int:
    text = text.strip()
    if not (text.isascii() and text.isdigit() and int(text) <= MAX_SEED):
        raise InputError(f"A seed is a whole number from 0 to {MAX_SEED}.")
    return int(text)


def new_factory(seed: int, sandbox: bool = False) -> Opening:
    return Opening(games.new_game(seed, sandbox), "Sandbox" if sandbox else "Factory")


def resume(path: Path) -> Opening:
    with naming_file(path):
        save = read_save(path)
        return resumed(path, games.resume(save.state), save.camera, save.markers, save.pinned)


def resumed(
    path: Path,
    simulation: Simulation,
    viewpoint: Viewpoint | None,
    markers: tuple[Marker, ...],
    pinned: tuple[str, ...],
) -> Opening:
    if path.resolve().parent == _examples_folder().resolve():
        return Opening(
            simulation, title_of(path), None, viewpoint, markers, pinned=pinned, is_copy=True
        )
    return Opening(simulation, path.stem, path, viewpoint, markers, pinned=pinned)


def open_file(path: Path) -> Opening:
    """A save, or a blueprint on the rig."""
    if is_save(path):
        return resume(path)
    with naming_file(path):
        layout, skipped = read_blueprint(path)
        return Opening(
            Simulation.on_rig(layout, rig_for(layout)), path.stem, skipped=skipped, is_copy=True
        )


@contextmanager
def naming_file(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from error


def title_of(example: Path) -> str:
    return example.stem.replace("-", " ").capitalize()


def examples() -> list[Path]:
    return sorted(_examples_folder().glob(f"*{SUFFIX}"))


def player_saves() -> dict[Path, float]:
    """When each was written, newest first."""
    times = {p: p.stat().st_mtime for p in saves_folder().glob(f"*{SUFFIX}") if p.is_file()}
    return dict(sorted(times.items(), key=lambda save: -save[1]))


def unused_path(folder: Path, name: str, suffix: str) -> Path:
    name = "".join(c if c.isalnum() else " " for c in name)[:_LONGEST_NAME].strip() or "Factory"
    paths = (folder / f"{name} {number}{suffix}" for number in count(1))
    return next(path for path in paths if not path.exists())


def _examples_folder() -> Path:
    return Path(str(files("game.saves")))
