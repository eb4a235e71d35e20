"""One edit's effect on trunks. Its cost follows the runs that it touches."""

from collections import Counter

import numpy as np

from game.catalog.kind import BLOCK, LANES
from game.catalog.tables import TRAITS
from game.kernels import Ints, Records
from game.sim.tick.docks import PACKET
from game.sim.tick.live import Tables
from game.sim.trunks import arms, capture, docking
from game.sim.trunks.networks import Networks
from game.world.arranging import Motion
from game.world.blocks import PORT_WIDTH
from game.world.history import Contents
from game.world.table import contents, new_list
from game.world.world import World

_NONE: Ints = np.empty(0, np.int32)
_MIRRORED_LANES = np.arange(LANES) ^ PORT_WIDTH - 1
_SLOT_FIELDS = ("low", "high", "stamp", "is_full", "put", "take")


class TrunkEdit:
    """It is made once the grid has changed, and its steps are called in order."""

    def __init__(
        self,
        world: World,
        tables: Tables,
        networks: Networks,
        removed: Ints,
        added: Ints,
        emptied: Ints,
    ) -> None:
        self._world, self._tables, self._networks = world, tables, networks
        self._is_idle = not world.block_count and tables.arms.used == 1
        self._removed, self._added, self._emptied = removed, added, emptied
        self._spent = self._cleared = _NONE
        self._lost: list[Records] = []
        self.held: Contents = {}
        """What goes with the removed pieces."""

    def rebuild(self, motion: Motion | None, moved: tuple[Ints, Ints]) -> None:
        """Make a run of each changed chain, and lay on it what its arms held."""
        if self._is_idle:
            return
        tables = self._tables
        removed, added, emptied = map(self._pieces, (self._removed, self._added, self._emptied))
        if not len(removed) + len(added) + len(emptied):
            return
        gone, emptied = self._arms_of(removed), self._arms_of(emptied)
        self._networks.dissolve(tables.arms.rows["run"][np.concatenate((gone, emptied))])
        # A junction that a move refits stays where it is, or changes places with a straight.
        motions = (motion, Motion(), motion.inverse()) if motion else (Motion(),)
        keys = [self._keys(gone, each) for each in motions]
        tables.arms.reserve(4 * len(added))
        changed = new_list(2 * len(gone) + 4 * len(added))
        arms.relink(self._work, self._free, removed, added, changed)
        rows, new = tables.arms.rows, self._arms_of(added)
        matches = _matched(keys, self._keys(new, Motion()))
        old, heirs = np.concatenate(matches, 1)
        for field in ("run", "offset"):
            rows[field][new[heirs]] = rows[field][gone[old]]
        owners = np.delete(capture.arms_of(self._world.buildings.rows, removed)[1], old)
        places = np.flatnonzero(np.isin(self._removed, removed))[owners]
        self.held = capture.read_arms(tables, np.delete(gone, old), places)
        self._lost += self.held["freight"], capture.cargo_on(tables, emptied)
        flips = bool(motion and motion.flips)
        rows["flags"][new] = 0
        rows["flags"][new[matches[0][1]]] = arms.FLIPPED * flips
        rows["flags"][emptied] = arms.EMPTIED
        was, now = (self._world.buildings.rows["arm"][each] for each in moved)
        rows["turns"][now] = rows["turns"][was][:, _MIRRORED_LANES if flips else slice(None)]
        self._renew(np.concatenate((contents(changed), emptied)), gone)

    def redock(self, repaired: Ints) -> Ints:
        """Add the buildings that have gained or lost a dock to those whose partner has changed."""
        if self._is_idle:
            return repaired
        buildings, docks = self._world.buildings.rows, self._tables.docks
        pieces = self._pieces(np.concatenate((self._removed, self._added)))
        facing = new_list(4 * docking.MOST_FACING * len(pieces))
        docking.list_facing(self._work, pieces, facing)
        standing = np.concatenate((contents(facing), self._added, repaired), dtype=np.int32)
        kinds = buildings["kind"][standing]
        standing = np.unique(standing.compress(TRAITS["pairing"][kinds] | TRAITS["snaps"][kinds]))
        berths = np.empty(len(standing), np.int32)
        docking.list_berths(self._work, standing, berths)
        left = docks.rows["arm"][buildings["dock"][np.concatenate((standing, self._removed))]]
        if berths.any() or left.any():
            self._networks.dissolve(self._tables.arms.rows["run"][np.concatenate((berths, left))])
        docks.reserve(len(standing))
        changed, spent = new_list(len(standing)), new_list(len(standing))
        docking.redock(self._work, docks.rows, docks.free_list, standing, changed, spent)
        gone, cleared = (buildings["dock"][each] for each in (self._removed, self._emptied))
        gone, self._cleared = gone[gone > 0], cleared[cleared > 0]
        np.subtract.at(self._tables.arms.rows["docks"], docks.rows["arm"][gone], 1)
        self._spent = np.concatenate((contents(spent), gone))
        return np.union1d(repaired, contents(changed))

    def clusters(self) -> Ints:
        """Those that must be at the present for docks of pipes to be emptied."""
        if not len(self._cleared):
            return _NONE
        tables = self._tables
        joints = self._world.buildings.rows["joint"][tables.docks.rows["building"][self._cleared]]
        return tables.clusters_of(
            tables.segments.rows["node"][tables.joints.rows["segment"][joints]]
        )

    def finish(self, moved: tuple[Ints, Ints]) -> tuple[int, Counter[int]]:
        """Free what has been removed. Returns the shapes and the paint that went with it."""
        if self._is_idle:
            return 0, Counter()
        docks = self._tables.docks
        was, now = (self._world.buildings.rows["dock"][each] for each in moved)
        was, now = was[(was > 0) & (now > 0)], now[(was > 0) & (now > 0)]
        for field in _SLOT_FIELDS:
            docks.rows[field][now] = docks.rows[field][was]
        held = docks.rows[np.union1d(np.setdiff1d(self._spent, was), self._cleared)]
        for field in _SLOT_FIELDS:
            docks.rows[field][self._cleared] = 0
        for dock in self._spent.tolist():
            docks.free_row(dock)
        arms.release(self._work, self._free, self._pieces(self._removed))
        low, high = (
            np.concatenate([held[word][held["is_full"] > 0], *(rows[word] for rows in self._lost)])
            for word in ("low", "high")
        )
        packets = enumerate(np.bincount(high[low == 0]).tolist())
        return int(np.count_nonzero(low)), +Counter({c: n * PACKET for c, n in packets})

    @property
    def _work(self) -> arms.Trunkwork:
        world = self._world
        return arms.Trunkwork(world.grid.chunks, world.buildings.rows, self._tables.arms.rows)

    @property
    def _free(self) -> arms.FreeLists:
        tables = self._tables
        return arms.FreeLists(
            *(t.free_list for t in (tables.arms, tables.runs, tables.trunk_slots))
        )

    def _renew(self, changed: Ints, gone: Ints) -> None:
        tables, rows = self._tables, self._tables.arms.rows
        listed, lasts = new_list(tables.arms.used), new_list(len(changed))
        slots = arms.trace(self._work, changed.astype(np.int32), listed, lasts)
        members = contents(listed)
        self._networks.dissolve(rows["run"][members])
        cargo = capture.cargo_on(tables, members[rows["flags"][members] & arms.EMPTIED == 0])
        flipped = rows["flags"][cargo["building"]] & arms.FLIPPED > 0
        cargo["lane"][flipped] = _MIRRORED_LANES[cargo["lane"][flipped]]
        retired = np.unique(rows["run"][np.concatenate((members, gone))])
        tables.runs.reserve(int(lasts[0]))
        tables.trunk_slots.reserve(slots)
        arms.renew_runs(*tables.trunks[:3], self._free, retired[retired > 0], lasts)
        self._lost.append(cargo[~capture.lay_cargo(tables, cargo)])

    def _pieces(self, numbers: Ints) -> Ints:
        kinds = self._world.buildings.rows["kind"][numbers]
        return numbers.compress(TRAITS["arms"][kinds] * TRAITS["fills_block"][kinds]).astype(
            np.int32
        )

    def _arms_of(self, pieces: Ints) -> Ints:
        return capture.arms_of(self._world.buildings.rows, pieces)[0]

    def _keys(self, numbers: Ints, motion: Motion) -> Ints:
        """A new arm takes over the cargo of the old one that has the same key after the motion."""
        rows = self._tables.arms.rows[numbers]
        owners = motion.of(self._world.layout_of(rows["building"])).rows
        sides = np.array([motion.of_heading(side) for side in range(4)])[rows["side"]]
        x, y = (owners[axis].astype(np.int64) // BLOCK % (1 << 27) for axis in "xy")
        place = (x << 27 | y) << 4 | (rows["level"] + motion.floors) % 4 << 2 | sides
        return np.asarray(place << 2 | rows["is_wet"] << 1 | (rows["index"] < rows["inlets"]))


def _matched(choices: list[Ints], keys: Ints) -> list[Ints]:
    """For each choice of keys in turn, the old and new arms that it pairs of those still free."""
    olds, news, matches = np.arange(len(choices[0])), np.arange(len(keys)), []
    for choice in choices:
        _, old, new = np.intersect1d(choice[olds], keys[news], return_indices=True)
        matches.append(np.array([olds[old], news[new]]))
        olds, news = np.delete(olds, old), np.delete(news, new)
    return matches
