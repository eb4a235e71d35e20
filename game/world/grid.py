"""Which building stands on each tile, in sparse chunks of 16×16 tiles of one floor.

Buildings that fill a block are in the same grid: each block is one cell, on floors of their own.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from game.catalog.kind import BLOCK, FLOORS, Family
from game.catalog.tables import linked_tiles, traits_of
from game.kernels import Ints, Record, Records, inlined, inner, kernel
from game.world.area import Area
from game.world.table import Table, append, contents, new_list

CHUNK_SHIFT = 4
CHUNK = 1 << CHUNK_SHIFT
GROUND_LEVEL = 8
"""The grid's floor for the blocks of level 0."""
OWN_FLOOR = 5
"""A leader has this rank or more if it stands on the floor that was asked for."""
_FAMILY_SHIFT = 28
"""A cell holds its building's number, and above that its family, for the presence map."""
_NUMBER = (1 << _FAMILY_SHIFT) - 1
_CHUNKS_OF_ONE_BUILDING = 12

_HEADER = np.dtype([("x", np.int32), ("y", np.int32), ("floor", np.int32), ("count", np.int32)])
_CELLS = np.dtype([("at", np.int32, (CHUNK * CHUNK,))])


class Chunks(NamedTuple):
    lookup: Ints
    """An open-addressed hash table of chunk numbers, at most half full."""
    headers: Records
    cells: Records
    free_list: Ints


class Grid:
    def __init__(self) -> None:
        self._headers = Table(_HEADER)
        self._cells = Table(_CELLS, self._headers.free_list)
        self._rebuild()

    @property
    def bytes_used(self) -> int:
        return self._headers.bytes_used + self._cells.bytes_used + self.chunks.lookup.nbytes

    def fill(self, work: Callable[[Chunks, int], int], count: int) -> None:
        """Run a kernel over `count` buildings, growing each time that it stops short of room."""
        done = work(self.chunks, 0)
        while done < count:
            self._headers.reserve(2 * _CHUNKS_OF_ONE_BUILDING)
            self._cells.reserve(2 * _CHUNKS_OF_ONE_BUILDING)
            self._rebuild()
            done = work(self.chunks, done)

    def numbers_in(self, buildings: Records, area: Area, floors: range) -> Ints:
        """The buildings with a tile in the area, once each."""
        chosen = self._chunks_in(area, floors)
        found = new_list(int(self.chunks.headers["count"][chosen].sum()))
        _collect(self.chunks, buildings, chosen, (*area, floors.start, floors.stop), found)
        return contents(found)

    def leaders(
        self, buildings: Records, area: Area, floors: range, step: int
    ) -> tuple[Ints, Ints]:
        """For each `step` × `step` tiles, the building that stands for them, or 0, and its rank.

        The last of the floors comes first, then those below it, and then those above. On one
        floor, a machine comes before a belt or a pipe.
        """
        size = -(-area.height // step), -(-area.width // step)
        numbers, ranks = np.zeros(size, np.int32), np.zeros(size, np.uint8)
        chosen = self._chunks_in(area, range(floors.start, FLOORS))
        # The best floor goes first, which leaves the others little to look at.
        is_own = self.chunks.headers["floor"][chosen] == floors[-1]
        chosen = np.concatenate((chosen[is_own], chosen[~is_own]))
        place = area.left, area.top, step.bit_length() - 1, floors[-1]
        _elect(self.chunks, buildings, chosen, place, numbers, ranks)
        return numbers, ranks

    def _chunks_in(self, area: Area, floors: range) -> Ints:
        """They are in order of floor, row and column."""
        headers = self.chunks.headers[: self._headers.used]
        found = np.empty((2, len(headers)), np.int64)
        box = tuple(map(int, (*area, floors.start, floors.stop)))
        chosen, places = found[:, : _choose(headers, box, found)]
        return np.asarray(chosen[places.argsort()])

    def _rebuild(self) -> None:
        room = min(len(self._headers.rows), len(self._cells.rows))
        lookup = np.zeros(2 << room.bit_length(), np.int32)
        self.chunks = Chunks(
            lookup, self._headers.rows[:room], self._cells.rows, self._headers.free_list
        )
        if self._headers.used > 1:
            _rehash(self.chunks)


@inner
def number_at(chunks: Chunks, x: int, y: int, floor: int) -> int:
    """The building on a tile, or 0."""
    chunk = chunks.lookup[_find(chunks, x >> CHUNK_SHIFT, y >> CHUNK_SHIFT, floor)]
    return int(chunks.cells[chunk].at[_cell(x, y)] & _NUMBER)


@inner
def has_room(chunks: Chunks) -> bool:
    return bool(chunks.free_list[0] + _CHUNKS_OF_ONE_BUILDING <= len(chunks.headers))


@inner
def tile_of(building: Record, index: int) -> tuple[int, int, int]:
    """One of the cells that a building takes in the grid."""
    traits = traits_of(building.kind)
    offset = linked_tiles()[traits.first_tile + index, building.rotation]
    if traits.fills_block:
        return building.x // BLOCK, building.y // BLOCK, GROUND_LEVEL + building.floor + offset.z
    return building.x + offset.x, building.y + offset.y, building.floor + offset.z


@inner
def tiles_taken(chunks: Chunks, lifted: Records, x: int, y: int) -> bool:
    """Whether any building stands on a tile of a block. One whose row in `lifted` has `next` set
    does not count."""
    left, top = x * BLOCK, y * BLOCK
    for floor in range(FLOORS):
        for row in range(top >> CHUNK_SHIFT, (top + BLOCK - 1 >> CHUNK_SHIFT) + 1):
            for column in range(left >> CHUNK_SHIFT, (left + BLOCK - 1 >> CHUNK_SHIFT) + 1):
                chunk = chunks.lookup[_find(chunks, column, row, floor)]
                for cell in range(CHUNK * CHUNK if chunks.headers[chunk].count else 0):
                    number = chunks.cells[chunk].at[cell] & _NUMBER
                    across, down = column * CHUNK + cell % CHUNK, row * CHUNK + cell // CHUNK
                    inside = 0 <= across - left < BLOCK and 0 <= down - top < BLOCK
                    if number and inside and not (len(lifted) and lifted[number].next):
                        return True
    return False


@inner
def stamp(chunks: Chunks, building: Record, number: int) -> None:
    """Write a number on each of the building's tiles; 0 clears them. Ask `has_room` first."""
    traits = traits_of(building.kind)
    for index in range(traits.tiles):
        x, y, floor = tile_of(building, index)
        entry = _find(chunks, x >> CHUNK_SHIFT, y >> CHUNK_SHIFT, floor)
        if not chunks.lookup[entry]:
            chunks.lookup[entry] = chunks.free_list[0]
            chunks.free_list[0] += 1
        chunk = chunks.lookup[entry]
        header = chunks.headers[chunk]
        header.x, header.y, header.floor = x >> CHUNK_SHIFT, y >> CHUNK_SHIFT, floor
        header.count += 1 if number else -1
        chunks.cells[chunk].at[_cell(x, y)] = (
            number | traits.family << _FAMILY_SHIFT if number else 0
        )


@inner
def _cell(x: int, y: int) -> int:
    return (y & CHUNK - 1) << CHUNK_SHIFT | x & CHUNK - 1


@inner
def _find(chunks: Chunks, x: int, y: int, floor: int) -> int:
    """The entry of the hash table that holds a chunk, or the empty one that would."""
    entry = (x * 0x2545F491 ^ y * 0x5851F42D ^ floor * 0x14057B7E) * 0x4C957F2D1B873593 >> 32
    while True:
        entry &= len(chunks.lookup) - 1
        chunk = chunks.lookup[entry]
        header = chunks.headers[chunk]
        if not chunk or (header.x == x and header.y == y and header.floor == floor):
            return entry
        entry += 1


@kernel
def _rehash(chunks: Chunks) -> None:
    for chunk in range(1, chunks.free_list[0]):
        header = chunks.headers[chunk]
        chunks.lookup[_find(chunks, header.x, header.y, header.floor)] = chunk


@kernel
def _choose(headers: Records, box: tuple[int, ...], found: Ints) -> int:
    """List the chunks in use that meet a box, each with a number that sorts it by its place."""
    left, top, count = box[0] >> CHUNK_SHIFT, box[1] >> CHUNK_SHIFT, 0
    right, bottom = box[2] - 1 >> CHUNK_SHIFT, box[3] - 1 >> CHUNK_SHIFT
    for chunk in range(len(headers)):
        x, y, floor = headers[chunk].x, headers[chunk].y, headers[chunk].floor
        is_inside = (left <= x) & (x <= right) & (top <= y) & (y <= bottom)
        if is_inside & (box[4] <= floor) & (floor < box[5]) & (headers[chunk].count > 0):
            found[0, count], found[1, count] = chunk, ((floor << 28) + y << 28) + x
            count += 1
    return count


@kernel
def _collect(
    chunks: Chunks, buildings: Records, chosen: Ints, box: tuple[int, ...], found: Ints
) -> None:
    """`box` is left, top, right, bottom, lowest floor and one past the highest."""
    for chunk in chosen:
        header = chunks.headers[chunk]
        left, top = header.x * CHUNK, header.y * CHUNK
        for y in range(max(top, box[1]), min(top + CHUNK, box[3])):
            for x in range(max(left, box[0]), min(left + CHUNK, box[2])):
                number = chunks.cells[chunk].at[_cell(x, y)] & _NUMBER
                if number and (
                    traits_of(buildings[number].kind).tiles == 1
                    or _first_tile_in(buildings[number], box) == (x, y, header.floor)
                ):
                    append(found, number)


@inlined
def _first_tile_in(building: Record, box: tuple[int, ...]) -> tuple[int, int, int]:
    index = 0
    while True:
        x, y, floor = tile_of(building, index)
        if box[0] <= x < box[2] and box[1] <= y < box[3] and box[4] <= floor < box[5]:
            return x, y, floor
        index += 1


@kernel
def _elect(
    chunks: Chunks,
    buildings: Records,
    chosen: Ints,
    place: tuple[int, int, int, int],
    numbers: Ints,
    ranks: Ints,
) -> None:
    left, top, shift, floor = place
    for chunk in chosen:
        header, cells = chunks.headers[chunk], chunks.cells[chunk].at
        least = OWN_FLOOR if header.floor == floor else 3 if header.floor < floor else 1
        x, y = header.x * CHUNK - left, header.y * CHUNK - top
        for down in range(max(-y, 0), min((ranks.shape[0] << shift) - y, CHUNK)):
            row, across = np.uint64(y + down >> shift), max(-x, 0)
            while across < min((ranks.shape[1] << shift) - x, CHUNK):
                column = np.uint64(x + across >> shift)
                if ranks[row, column] > least:
                    # Nothing on this floor can beat it, so the rest of its square is passed over.
                    across = ((x + across >> shift) + 1 << shift) - x
                    continue
                cell = cells[np.uint64(down << CHUNK_SHIFT | across)]
                rank = least + _is_machine(buildings, cell) if cell else 0
                if rank > ranks[row, column]:
                    numbers[row, column], ranks[row, column] = cell & _NUMBER, rank
                across += 1


@inlined
def _is_machine(buildings: Records, cell: int) -> bool:
    """The cell's family mostly tells, which saves a look at the building."""
    family = cell >> _FAMILY_SHIFT
    if family != Family.PAINT.value:
        return bool(family != Family.TRANSPORT.value)
    traits = traits_of(buildings[cell & _NUMBER].kind)
    return bool(traits.litres and not traits.pairing)
