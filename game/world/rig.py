"""The test rig, which runs a blueprint alone: it feeds its inputs and takes its outputs."""

from dataclasses import dataclass

Sides = tuple[str, str, str, str]
"""One value for each way that a building's back can face: east, south, west, north."""


@dataclass(frozen=True)
class Rig:
    """Unpaired catchers are always fed, and unpaired launchers always deliver."""

    feeds: Sides = ("CuCuCuCu",) * 4
    paints: Sides = ("r",) * 4
    feeds_open_inlets: bool = False
    takes_open_outlets: bool = False
