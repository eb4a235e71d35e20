"""A list of buildings that stands in no world: a blueprint, a ghost, a selection."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from game.catalog.kinds import KINDS, NUMBER
from game.catalog.tables import EXTENTS, IS_PLATE
from game.kernels import Records
from game.world.area import Area

BUILDING = np.dtype(
    [
        ("x", np.int32),
        ("y", np.int32),
        ("floor", np.int8),
        ("rotation", np.int8),
        ("kind", np.int16),
        ("setting", np.int32),
    ]
)


class Building(NamedTuple):
    """One building, for code that handles a few."""

    kind: str
    x: int
    y: int
    floor: int = 0
    rotation: int = 0
    setting: str = ""


@dataclass(frozen=True, eq=False)
class Layout:
    rows: Records
    """`BUILDING` records, whose `setting` indexes `settings`."""
    settings: tuple[str, ...] = ("",)

    def __post_init__(self) -> None:
        # To numba a strided or read-only array is another type, for which it would compile again.
        object.__setattr__(self, "rows", np.require(self.rows, requirements=["C", "W"]))

    @classmethod
    def of(cls, buildings: Iterable[Building], numbers: Mapping[str, int] = NUMBER) -> "Layout":
        """Without `numbers`, the names are those of the packs in use."""
        settings = {"": 0}
        rows = [
            (x, y, floor, rotation % 4, numbers[kind], settings.setdefault(text, len(settings)))
            for kind, x, y, floor, rotation, text in buildings
        ]
        return cls(np.array(rows, BUILDING), tuple(settings))

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def count(self) -> int:
        """How many buildings a player is told that it has. Modules' plates are only marks."""
        return len(self) - int(IS_PLATE[self.rows["kind"]].sum())

    def __iter__(self) -> Iterator[Building]:
        for x, y, floor, rotation, kind, setting in self.rows.tolist():
            yield Building(KINDS[kind].name, x, y, floor, rotation, self.settings[setting])

    def where(self, chosen: np.ndarray) -> "Layout":
        """The buildings that a mask or a list of indices picks."""
        return Layout(self.rows[chosen], self.settings)

    def joined(self, other: "Layout") -> "Layout":
        settings = {text: number for number, text in enumerate(self.settings)}
        numbers = np.array([settings.setdefault(text, len(settings)) for text in other.settings])
        rows = np.concatenate((self.rows, other.rows))
        rows["setting"][len(self) :] = numbers[other.rows["setting"]]
        return Layout(rows, tuple(settings))

    def moved(self, dx: int, dy: int) -> "Layout":
        return self.repeated([(dx, dy)])

    def repeated(self, offsets: Iterable[tuple[int, int]]) -> "Layout":
        """One copy at each offset. What would overflow stops outside the world, to be refused."""
        shifts = np.array(list(offsets), np.int64).reshape(-1, 2)
        rows = np.tile(self.rows, len(shifts))
        for axis, name in enumerate("xy"):
            rows[name] = (shifts[:, axis, None] + self.rows[name]).clip(-2e9, 2e9).ravel()
        return Layout(rows, self.settings)

    def area(self) -> Area:
        """The smallest area that holds every tile. It is empty for an empty layout."""
        if not len(self):
            return Area(0, 0, 0, 0)
        extents = EXTENTS[self.rows["kind"], self.rows["rotation"]]
        x, y = self.rows["x"], self.rows["y"]
        return Area(
            int((x + extents[:, 0]).min()),
            int((y + extents[:, 1]).min()),
            int((x + extents[:, 2]).max()),
            int((y + extents[:, 3]).max()),
        )


NO_BUILDINGS = Layout.of(())
