"""Factories to play: new ones, the player's saves and the shipped examples."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from importlib.resources import files
from pathlib import Path

from game.campaign import games
from game.catalog.pack import Pack
from game.errors import InputError, naming
from game.sim.simulation import Simulation
from game.storage.disk.replacing import is_read_only, mode_for_copies
from game.storage.saves.journal import NOTHING_FOUND, Found
from game.storage.saves.read_write import SUFFIX, Marker, Viewpoint, is_save
from game.storage.saves.resuming import resume_save
from game.storage.saves.shelf import save_name
from game.storage.saves.versions import is_version, title_of_versions
from game.storage.shapez2.importing import read_blueprint
from game.world.rig import rig_for

MAX_SEED = 2**63 - 1


@dataclass(frozen=True)
class Opening:
    simulation: Simulation
    name: str
    path: Path | None = None
    """Only the player's own save has a path. Anything else is saved under a new name in the saves
    folder."""
    viewpoint: Viewpoint | None = None
    markers: tuple[Marker, ...] = ()
    skipped: dict[str, int] = field(default_factory=dict)
    pinned: tuple[str, ...] = ()
    played: float = 0
    coached: bool = True
    chosen_goal: str = ""
    skipped_lessons: tuple[str, ...] = ()
    is_copy: bool = False
    """A copy of an example or a blueprint is not worth a save until the player changes it."""
    digest: str = ""
    """This is the file's digest when it was read, by which a save tells whether another window has
    changed it."""
    mode: int | None = None
    """A copy is written with these permissions, so that it is as private as what was opened."""
    journal: Found = NOTHING_FOUND
    """The simulation has played its entries."""

    def __post_init__(self) -> None:
        games.watch(self.simulation)


def random_seed() -> int:
    return secrets.randbelow(1_000_000)


def parse_seed(text: str) -> int:
    text = text.strip()
    if not (text.isascii() and text.isdigit() and int(text) <= MAX_SEED):
        raise InputError(f"A seed is a whole number from 0 to {MAX_SEED}.")
    return int(text)


def new_factory(
    seed: int, sandbox: bool = False, packs: Sequence[Pack] = (), campaign_name: str = ""
) -> Opening:
    simulation = games.new_game(seed, sandbox, None, packs, campaign_name)
    return Opening(simulation, "Sandbox" if sandbox else "Factory")


def resume(path: Path) -> Opening:
    """The player gets a copy of an example, a recording, a read-only save or an earlier version."""
    with naming(path.name):
        simulation, save, digest, found = resume_save(path)
    is_example = path.resolve().parent == _examples_folder().resolve()
    is_copy = is_example or bool(save.events) or is_read_only(path)
    name, own = title_of(path) if is_example else save_name(path), None if is_copy else path
    if is_version(path):
        name, own, is_copy = f"{title_of_versions(path.resolve().parent)} restored", None, False
    return Opening(
        simulation,
        name,
        own,
        save.camera,
        save.markers,
        pinned=save.pinned,
        played=save.played,
        coached=save.coached,
        chosen_goal=save.chosen_goal,
        skipped_lessons=save.skipped_lessons,
        is_copy=is_copy and not found.entries,
        digest=digest,
        journal=found,
        mode=None if is_example else mode_for_copies(path),
    )


def resume_copy(path: Path, name: str) -> Opening:
    """Open a moment of the factory of this name as a new save, even if it is the save itself."""
    return replace(resume(path), name=f"{name} restored", path=None, is_copy=False)


def open_file(path: Path) -> Opening:
    """Open a save, or a blueprint on the rig."""
    if is_save(path):
        return resume(path)
    with naming(path.name):
        layout, skipped = read_blueprint(path)
        return Opening(
            Simulation.on_rig(layout, rig_for(layout)), path.stem, skipped=skipped, is_copy=True
        )


def title_of(example: Path) -> str:
    return example.stem.replace("-", " ").capitalize()


def examples() -> list[Path]:
    return sorted(_examples_folder().glob(f"*{SUFFIX}"))


def showcase() -> Path:
    return _examples_folder() / f"showcase{SUFFIX}"


def _examples_folder() -> Path:
    return Path(str(files("game.saves")))
