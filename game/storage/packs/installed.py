"""The packs in the player's packs folder."""

from pathlib import Path
from typing import NamedTuple

from game.campaign.feasibility import campaigns_of
from game.campaign.goals import Campaign
from game.catalog.pack import HEADER, Pack
from game.errors import InputError
from game.storage.disk.folders import packs_folder
from game.storage.packs.reading import read_pack


class Installed(NamedTuple):
    path: Path
    pack: Pack | None
    """None if it has a fault."""
    campaigns: tuple[Campaign, ...] = ()
    fault: str = ""


def installed_packs() -> list[Installed]:
    """By file name, so a folder comes before the zip that it was unpacked from."""
    found: list[Installed] = []
    taken: dict[str, str] = {}
    for path in sorted(filter(_may_be_pack, packs_folder().glob("*"))):
        try:
            pack = read_pack(path)
            if pack.name in taken:
                raise InputError(f"{HEADER}: name: {taken[pack.name]} has this name too")
            found.append(Installed(path, pack, tuple(campaigns_of(pack))))
            taken[pack.name] = path.name
        except InputError as error:
            found.append(Installed(path, None, fault=str(error)))
    return found


def _may_be_pack(path: Path) -> bool:
    is_hidden = path.name.startswith((".", "__MACOSX"))
    return not is_hidden and (path.suffix.lower() == ".zip" or path.is_dir())
