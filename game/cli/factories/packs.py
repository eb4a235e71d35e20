"""Finds the packs and the campaign that options name."""

from collections.abc import Sequence
from pathlib import Path

from game.campaign.feasibility import campaigns_of
from game.campaign.reading import campaign_files
from game.catalog.pack import Pack, check_together
from game.errors import InputError, naming
from game.storage.packs.installed import installed_packs
from game.storage.packs.reading import read_pack


def packs_named(given: Sequence[str] | None) -> tuple[Pack, ...]:
    """Each is a folder or a zip, or else the name of a pack in the packs folder."""
    packs = tuple(map(_pack_named, given or ()))
    with naming("--pack"):
        check_together(packs)
    return packs


def campaign_named(name: str, packs: Sequence[Pack]) -> str:
    """Its full name, which may be given without the pack's."""
    names = [each for pack in packs for each in campaign_files(pack)]
    matches = [each for each in names if name in (each, each.partition("/")[2])]
    if len(matches) != 1:
        choice = f"choose from {', '.join(names)}" if names else "name its pack with --pack"
        raise InputError(f"--campaign: {name[:80]!r} is not one campaign: {choice}")
    return matches[0]


def _pack_named(given: str) -> Pack:
    with naming(given):
        if Path(given).exists():
            campaigns_of(pack := read_pack(Path(given)))
            return pack
        for path, found, _, fault in installed_packs():
            if given in (path.name, path.stem, found and found.name):
                if not found:
                    raise InputError(fault)
                return found
        raise InputError("there is no such folder or zip, and no installed pack has that name")
