"""What stands where. The simulation changes it; everything else asks it."""

from collections.abc import Iterable, Sequence

import msgspec
import numpy as np
from numpy.typing import NDArray

from game.catalog.kind import BLOCK, FLOORS, Behaviour
from game.catalog.kinds import KINDS, by_kind, numbers_of
from game.catalog.pack import Pack
from game.catalog.settings import check_setting
from game.catalog.tables import MAX_KINDS, TRAITS, traits_of
from game.errors import InputError
from game.kernels import Ints, Records, kernel
from game.shapes.codes import parse_shape
from game.shapes.colours import parse_colour
from game.shapes.value import NOTHING
from game.world import validator
from game.world.area import WORLD_LIMIT, Area
from game.world.blocks import (
    INTAKE_REACH,
    LEVELS,
    block_of,
    blocks_meeting,
    is_off_grid,
    tiles_of_blocks,
)
from game.world.commands import IS_PLACED, Build, Verdict
from game.world.grid import GROUND_LEVEL, Chunks, Grid, has_room, number_at, stamp, tiles_taken
from game.world.layout import BUILDING, NO_BUILDINGS, Building, Layout
from game.world.mine import SEAM, Mine
from game.world.modules import Module, part_of, plates_of
from game.world.rig import Rig
from game.world.table import Table, contents, give_back, new_list, take
from game.world.terrain import FIELD, NO_PAINT, Terrain
from game.world.upgrades import NO_UPGRADES

STANDING = np.dtype(
    [
        *BUILDING.descr,
        ("piece", np.int32),  # the simulation sets these: its first piece of lane,
        ("joint", np.int32),  # its first joint of pipe,
        ("terminal", np.int32),  # its first terminal of wire,
        ("arm", np.int32),  # its first arm of trunk,
        ("dock", np.int32),
        ("node", np.int32),
        ("partner", np.int32),  # and the other building of its launcher or underground pair
        ("next", np.int32),
    ]
)
_GONE = -1
_IS_INTAKE = by_kind(lambda kind: kind.behaviour == Behaviour.INTAKE)
MAX_BUILDINGS = 50_000_000
MAX_BLOCKS = 1_000_000
MAX_TEXT_BYTES = 64 * 2**20
"""The last is of all the settings in use, as JSON. A world past a limit could not be saved."""


class World:
    def __init__(self, seed: int, rig: Rig | None, packs: Sequence[Pack] = ()) -> None:
        self.seed = seed
        self.rig = rig
        self.packs = tuple(packs)
        self.kinds = numbers_of(packs)
        """The number of each kind that can stand in it, by name."""
        self._foreign = ~np.isin(np.arange(MAX_KINDS), list(self.kinds.values()))
        self.terrain = None if rig else Terrain(seed)
        self.mine = None if rig else Mine(seed)
        self.upgrades = NO_UPGRADES
        self.grid = Grid()
        self.buildings = Table(STANDING, kind=_GONE)
        self.count = 0
        """How many buildings stand. Modules' plates are marks, and do not count."""
        self.by_kind = np.zeros(MAX_KINDS, np.int64)
        """How many of each kind stand."""
        self.block_count = 0
        self.intakes, self.most_intakes = 0, MAX_BUILDINGS
        self.locked = np.zeros(MAX_KINDS, np.bool_)
        """By kind: what the player cannot build yet."""
        self.texts: tuple[str, ...] = ("",)
        """Every setting that a building has had, by its number."""
        self._settings = {"": 0}
        self._text_bytes = 0

    def number_at(self, x: int, y: int, floor: int) -> int:
        """The building on a tile, or else the trunk there, or 0. One on the ground is as tall as
        all the floors."""
        number = int(self.numbers_at(x, y, floor).sum())
        for level in (floor, min(floor, 0)) if self.block_count else ():
            found = self.number_in_block(*block_of(x, y), level)
            if TRAITS["arms"][self.buildings.rows["kind"][found]]:
                number = number or found
        return number

    def number_in_block(self, x: int, y: int, level: int) -> int:
        """The building that fills a block, or 0."""
        return int(self.numbers_at(x, y, GROUND_LEVEL + level).sum())

    def blocks_in(self, area: Area, levels: range) -> Ints:
        """The buildings that fill a block which meets an area of tiles."""
        if not self.block_count:
            return np.empty(0, np.int32)
        floors = range(GROUND_LEVEL + levels.start, GROUND_LEVEL + levels.stop)
        return self.grid.numbers_in(self.buildings.rows, blocks_meeting(area), floors)

    def built_on(self, blocks: Ints, lifted: Ints) -> NDArray[np.bool_]:
        """For each (x, y) of a block, whether a building that is not lifted has a tile in it."""
        built, rows = np.empty(len(blocks), np.bool_), self.buildings.rows
        rows["next"][lifted] = 1
        _find_built(self.grid.chunks, rows, np.ascontiguousarray(blocks, np.int64), built)
        rows["next"][lifted] = 0
        return built

    def numbers_boxed(self, area: Area, floors: range) -> Ints:
        """What a box takes: buildings with a tile in it, and those whose block has its middle in
        it."""
        blocks = self.blocks_in(area, floors)
        x, y = (self.buildings.rows[axis][blocks] for axis in "xy")
        inside = (area.left <= x) & (x < area.right) & (area.top <= y) & (y < area.bottom)
        return np.concatenate((self.numbers_in(area, floors), blocks[inside]))

    def numbers_at(self, x: int, y: int, floor: int) -> Ints:
        if max(abs(x), abs(y)) > WORLD_LIMIT:
            return np.empty(0, np.int32)
        numbers = self.number_under_each(Layout.of([Building("belt", x, y, floor)]))
        return numbers[numbers > 0]

    def numbers_in(self, area: Area, floors: range) -> Ints:
        """The buildings with a tile in an area, but for those that fill a block."""
        return self.grid.numbers_in(self.buildings.rows, area, floors)

    def numbers_under(self, layout: Layout) -> Ints:
        """The buildings at the origins of the layout's and of the same scale, each listed once."""
        numbers = self.number_under_each(layout)
        return np.unique(numbers[numbers > 0])

    def number_under_each(self, layout: Layout) -> Ints:
        numbers = np.empty(len(layout), np.int32)
        _look_up(self.grid.chunks, layout.rows, numbers)
        return numbers

    def removable(self, numbers: Ints) -> Ints:
        return numbers.compress(TRAITS["fixed"][self.buildings.rows["kind"][numbers]] == 0)

    def numbers(self) -> Ints:
        kinds = self.buildings.rows["kind"][: self.buildings.used]
        return np.flatnonzero(kinds != _GONE).astype(np.int32)

    def building_at(self, x: int, y: int, floor: int) -> Building | None:
        number = self.number_at(x, y, floor)
        return next(iter(self.layout_of(np.array([number])))) if number else None

    def setting_of(self, number: int) -> str:
        return self.texts[int(self.buildings.rows["setting"][number])]

    def setting_number(self, text: str) -> int:
        """-1 for a text that no building has had."""
        return self._settings.get(text, -1)

    def buildings_in(self, area: Area, floors: range) -> Layout:
        return self.layout_of(self.numbers_boxed(area, floors))

    def layout(self) -> Layout:
        return self.layout_of(self.numbers())

    def layout_of(self, numbers: Ints) -> Layout:
        whole = self.buildings.rows.view(np.uint8).reshape(-1, STANDING.itemsize)
        rows = whole.take(numbers, axis=0)[:, : BUILDING.itemsize].copy()
        return Layout(rows.view(BUILDING).ravel(), self.texts)

    def judge(self, build: Build) -> NDArray[np.uint8]:
        """The `Verdict` that each building of the command would get now."""
        return self.plan(build)[0]

    def plan(self, build: Build, restoring: bool = False) -> tuple[NDArray[np.uint8], Ints]:
        """The verdicts, and the buildings that would be lifted or replaced.

        Restoring, for a load or an undo, waives what only new buildings are held to: the vortex
        is placed, nothing is locked, and an extractor needs no field.
        """
        rows = build.layout.rows
        kinds = rows["kind"]
        _check_settings(build.layout)
        if (foreign := self._foreign[kinds]).any():
            kind = KINDS[kinds[foreign.argmax()]]
            raise InputError(f"{kind.title} is from a pack that this factory does not use")
        verdicts = np.zeros(len(rows), np.uint8)
        if not restoring:
            verdicts[TRAITS["fixed"][kinds] > 0] = Verdict.FIXED
            if len(miners := np.flatnonzero(TRAITS["needs_field"][kinds])):
                ground = self._ground_under(rows[miners])
                wells = TRAITS["behaviour"][kinds[miners]] == Behaviour.WELL
                verdicts[miners[~wells & (ground["low"] == 0)]] = Verdict.NO_FIELD
                verdicts[miners[wells & (ground["paint"] == NO_PAINT)]] = Verdict.NO_PAINT_FIELD
            if len(drills := np.flatnonzero(TRAITS["behaviour"][kinds] == Behaviour.DRILL)):
                verdicts[drills[self.seams_under(rows[drills])["grade"] == 0]] = Verdict.NO_SEAM
            if len(intakes := np.flatnonzero(_IS_INTAKE[kinds])) and not self.rig:
                reach = np.maximum(abs(rows["x"][intakes]), abs(rows["y"][intakes]))
                verdicts[intakes[reach > INTAKE_REACH * BLOCK]] = Verdict.TOO_FAR
            verdicts[self.locked[kinds]] = Verdict.LOCKED
        snapping = np.flatnonzero(TRAITS["snaps"][kinds])
        verdicts[snapping[is_off_grid(rows[snapping])]] = Verdict.OFF_GRID
        case = validator.Placement(
            self.grid.chunks,
            self.buildings.rows,
            rows,
            np.array([self.setting_number(text) for text in build.layout.settings], np.int32),
            int(build.replace),
            verdicts,
            new_list(int(TRAITS["tiles"][kinds].sum())),
            bool(self.block_count or len(snapping)),
        )
        lifted = self.removable(self.numbers_under(build.removing or NO_BUILDINGS))
        refused, displaced = verdicts.copy(), _judged(case, lifted)
        # A refused intake spares what it would have replaced, which can change other verdicts.
        while not restoring and len(spare := self._spare_intakes(rows, verdicts, displaced)):
            refused[spare] = Verdict.NO_MORE_INTAKES
            verdicts[:] = refused
            displaced = _judged(case, lifted)
        placed = IS_PLACED[verdicts]
        if not restoring and self._would_overflow(build.layout, placed, displaced):
            verdicts[placed] = Verdict.FULL
            return verdicts, displaced[:0]
        return verdicts, displaced

    def place(self, layout: Layout) -> Ints:
        """Put down buildings that have been judged to fit, and return their numbers."""
        settings = np.array(
            [self._settings.setdefault(text, len(self._settings)) for text in layout.settings],
            np.int32,
        )
        if len(self._settings) > len(self.texts):
            known, self.texts = len(self.texts), tuple(self._settings)
            self._text_bytes += _size_of(self.texts[known:])
        self.buildings.reserve(len(layout))
        rows, free_list = self.buildings.rows, self.buildings.free_list
        numbers = np.empty(len(layout), np.int32)
        _enrol(rows, free_list, layout.rows, settings, numbers)
        self.grid.fill(lambda chunks, start: _mark(chunks, rows, numbers, start), len(layout))
        self._count(layout.rows["kind"], 1)
        return numbers

    def lift(self, numbers: Ints) -> None:
        """Take buildings off the grid. Their records stay readable until `forget`."""
        _erase(self.grid.chunks, self.buildings.rows, numbers)
        self._count(self.buildings.rows["kind"][numbers], -1)

    def forget(self, numbers: Ints) -> None:
        _release(self.buildings.rows, self.buildings.free_list, numbers)

    def products(self, sources: Records) -> Records:
        """What each extractor, well or sandbox source gives, as a `FIELD`."""
        given = self._ground_under(sources)
        chosen = TRAITS["needs_field"][sources["kind"]] == 0
        settings, which = np.unique(sources["setting"][chosen], return_inverse=True)
        given[chosen] = np.array([_field(self.texts[each]) for each in settings], FIELD)[which]
        return given

    def module_at(self, x: int, y: int) -> Module | None:
        """The module that has a plate in a block."""
        number = self.number_in_block(x, y, 0)
        plates = plates_of(self.layout_of(np.array([number] if number else [], np.int32)))
        return next(map(Module.of, plates), None)

    def numbers_of_module(self, module: Module) -> Ints:
        """Its plates, its own trunks, and all else that stands on its plates."""
        area = tiles_of_blocks(module.area)
        near = np.concatenate((self.numbers_in(area, range(FLOORS)), self.blocks_in(area, LEVELS)))
        return near.compress(part_of(module, self.layout_of(near)))

    def seams_under(self, drills: Records) -> Records:
        """The `SEAM` that each drill works. Its grade is 0 where that is not the drill's sort."""
        wet = TRAITS["is_wet"][drills["kind"]] > 0
        if self.mine:
            seams = self.mine.seams_at(drills["x"] // BLOCK, drills["y"] // BLOCK)
            seams["grade"] *= (seams["low"] == 0) == wet
            return seams
        fields, seams = self._ground_under(drills), np.empty(len(drills), SEAM)
        seams["low"], seams["high"] = (
            fields["low"] * ~wet,
            np.where(wet, fields["paint"], fields["high"]),
        )
        seams["grade"] = wet | (fields["low"] != 0)
        return seams

    def _count(self, kinds: Ints, change: int) -> None:
        blocks = TRAITS["behaviour"][kinds.compress(TRAITS["fills_block"][kinds])].tolist()
        self.count += change * (len(kinds) - blocks.count(Behaviour.PLATE))
        self.by_kind += change * np.bincount(kinds, minlength=MAX_KINDS)
        self.block_count += change * len(blocks)
        self.intakes += change * blocks.count(Behaviour.INTAKE)

    def _spare_intakes(self, rows: Records, verdicts: NDArray[np.uint8], displaced: Ints) -> Ints:
        """If too many intakes would stand, the rows of all but those that there is room for."""
        intakes = np.flatnonzero(_IS_INTAKE[rows["kind"]])
        if not len(new := intakes[IS_PLACED[verdicts[intakes]]]):
            return new
        kinds = self.buildings.rows["kind"]
        room = max(self.most_intakes - self.intakes, 0) + _IS_INTAKE[kinds[displaced]].sum()
        if len(new) <= room:
            return new[:0]
        # One that takes another's place makes its own room, so it goes first.
        adds = ~_IS_INTAKE[kinds[self.number_under_each(Layout(rows[new]))]]
        waiting = intakes[verdicts[intakes] == Verdict.OVERLAPS]
        return np.concatenate((new[np.argsort(adds, kind="stable")][room:], waiting))

    def _would_overflow(self, layout: Layout, placed: np.ndarray, displaced: Ints) -> bool:
        if self.count + int(placed.sum()) - len(displaced) > MAX_BUILDINGS:
            return True
        blocks = TRAITS["fills_block"][layout.rows["kind"][placed]].sum()
        freed = TRAITS["fills_block"][self.buildings.rows["kind"][displaced]].sum()
        if self.block_count + int(blocks - freed) > MAX_BLOCKS:
            return True
        texts = {layout.settings[each] for each in np.unique(layout.rows["setting"][placed])}
        # The running total includes texts no longer in use, so it can only rule the limit out.
        if texts <= {""} or self._text_bytes + _size_of(texts) <= MAX_TEXT_BYTES:
            return False
        staying = self.buildings.rows["setting"][np.setdiff1d(self.numbers(), displaced)]
        return _size_of(texts.union(self.texts[n] for n in np.unique(staying))) > MAX_TEXT_BYTES

    def _ground_under(self, rows: Records) -> Records:
        if self.rig:
            return rig_fields(self.rig)[(rows["rotation"] + 2) % 4]
        assert self.terrain
        fields = self.terrain.fields_at(rows["x"], rows["y"])
        fields[rows["floor"] != 0] = _field("")
        return fields


def _judged(case: validator.Placement, lifted: Ints) -> Ints:
    """Fill in the verdicts, and return the buildings that would be lifted or replaced."""
    case.buildings["next"][lifted], case.displaced[0] = 1, 0
    Grid().fill(lambda accepted, start: validator.judge(case, accepted, start), len(case.wanted))
    case.buildings["next"][lifted] = 0
    displaced = np.concatenate((contents(case.displaced), lifted))
    return np.unique(displaced[displaced > 0])


def rig_fields(rig: Rig) -> Records:
    """The shape and the paint that the rig gives from each side."""
    sides = zip(rig.feeds, rig.paints, strict=True)
    return np.array([(*parse_shape(code), parse_colour(letter)) for code, letter in sides], FIELD)


def _size_of(texts: Iterable[str]) -> int:
    return sum(len(msgspec.json.encode(text)) + 1 for text in texts if text)


def _field(setting: str) -> tuple[int, int, int]:
    """What a sandbox source with this setting gives."""
    if len(setting) == 1:
        return *NOTHING, parse_colour(setting)
    return *(parse_shape(setting) if setting else NOTHING), NO_PAINT


def _check_settings(layout: Layout) -> None:
    rows = layout.rows[layout.rows["setting"] != 0]
    for kind, setting in set(zip(rows["kind"].tolist(), rows["setting"].tolist(), strict=True)):
        check_setting(KINDS[kind], layout.settings[setting])


@kernel
def _look_up(chunks: Chunks, rows: Records, numbers: Ints) -> None:
    for row in range(len(rows)):
        at = rows[row]
        if traits_of(at.kind).fills_block:
            numbers[row] = number_at(chunks, at.x // BLOCK, at.y // BLOCK, GROUND_LEVEL + at.floor)
        else:
            numbers[row] = number_at(chunks, at.x, at.y, at.floor)


@kernel
def _find_built(chunks: Chunks, buildings: Records, blocks: Ints, built: NDArray[np.bool_]) -> None:
    for row in range(len(blocks)):
        built[row] = tiles_taken(chunks, buildings, blocks[row, 0], blocks[row, 1])


@kernel
def _enrol(
    buildings: Records, free_list: Ints, rows: Records, settings: Ints, numbers: Ints
) -> None:
    for row in range(len(rows)):
        numbers[row] = take(buildings, free_list, 1)
        new, wanted = buildings[numbers[row]], rows[row]
        new.x, new.y, new.floor = wanted.x, wanted.y, wanted.floor
        new.rotation, new.kind = wanted.rotation, wanted.kind
        new.setting = settings[wanted.setting]


@kernel
def _mark(chunks: Chunks, buildings: Records, numbers: Ints, start: int) -> int:
    for row in range(start, len(numbers)):
        if not has_room(chunks):
            return row
        stamp(chunks, buildings[numbers[row]], numbers[row])
    return len(numbers)


@kernel
def _erase(chunks: Chunks, buildings: Records, numbers: Ints) -> None:
    for number in numbers:
        stamp(chunks, buildings[number], 0)


@kernel
def _release(buildings: Records, free_list: Ints, numbers: Ints) -> None:
    for number in numbers:
        give_back(buildings, free_list, number, 1)
