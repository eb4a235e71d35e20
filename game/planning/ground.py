"""What a drag finds on the map: buildings, and the connectors that it may join."""

from collections.abc import Callable, Container
from functools import cache, lru_cache
from itertools import product
from typing import NamedTuple

from game.catalog.kind import FLOORS, STEPS, Behaviour, Carries, Role, Tile, turned
from game.catalog.kinds import KINDS, NUMBER, following_packs
from game.planning.lines import LINE_OF, LINES
from game.world.blocks import block_of, in_block
from game.world.layout import Building, Layout
from game.world.modules import without_plates
from game.world.world import World

Cell = tuple[int, int]
Lookup = Callable[[int, int, int], Building | None]
"""A lookup tells what stands on a tile of a floor."""

_PATCH = 8
_PATCH_OF_TILES = Layout.of(
    Building("belt", *tile) for tile in product(range(_PATCH), range(_PATCH), range(FLOORS))
)


class Port(NamedTuple):
    """A connector, where it lies in the world."""

    tile: Tile
    side: int
    role: Role

    @property
    def outside(self) -> Tile:
        return beyond(self.tile, self.side)


def beyond(tile: Tile, side: int, distance: int = 1) -> Tile:
    dx, dy = STEPS[side % 4]
    return tile[0] + dx * distance, tile[1] + dy * distance, tile[2]


def behaviour_of(building: Building) -> Behaviour:
    return KINDS[NUMBER[building.kind]].behaviour


def is_plain(building: Building) -> bool:
    """Tell whether a building is a tile of a line that does nothing else."""
    return building.kind in LINE_OF


def tiles_of(building: Building) -> list[Tile]:
    if is_plain(building):
        return [building[1:4]]
    return [_placed(tile, building) for tile in KINDS[NUMBER[building.kind]].tiles]


@lru_cache(maxsize=4096)
def ports_of(building: Building, carries: Carries) -> tuple[Port, ...]:
    return tuple(
        Port(_placed(c.tile, building), (c.side + building.rotation) % 4, c.role)
        for c in KINDS[NUMBER[building.kind]].connectors
        if c.carries == carries
    )


following_packs(ports_of.cache_clear)


def lookup_in(world: World, sees_trunks: bool = True) -> Lookup:
    """The lookup is good until the next edit. It reads a patch at a time, since a path asks for
    neighbours. A trunk on the ground is on every tile and floor of its block."""

    @cache
    def patch(column: int, row: int) -> dict[Tile, Building]:
        numbers = world.numbers_under(_PATCH_OF_TILES.moved(column * _PATCH, row * _PATCH))
        return {tile: found for found in world.layout_of(numbers) for tile in tiles_of(found)}

    @cache
    def trunk(x: int, y: int) -> Building | None:
        found = world.layout_of(world.numbers_under(Layout.of([in_block("trunk", x, y)])))
        return next(iter(without_plates(found)), None)

    def on_tile(x: int, y: int, floor: int) -> Building | None:
        return patch(x // _PATCH, y // _PATCH).get((x, y, floor))

    if sees_trunks and world.block_count:
        return lambda x, y, floor: on_tile(x, y, floor) or trunk(*block_of(x, y))
    return on_tile


class Ground:
    """The map as one sort of line sees it, with the pieces that it has laid so far."""

    def __init__(self, lookup: Lookup, carries: Carries, locked: Container[str] = ()) -> None:
        self.carries, self.line, self.locked = carries, LINES[carries], locked
        self.laid: dict[Tile, Building] = {}
        self._lookup = lookup

    def at(self, tile: Tile) -> Building | None:
        return self.laid.get(tile) or self._lookup(*tile)

    def lay(self, piece: Building) -> None:
        self.laid.update(dict.fromkeys(tiles_of(piece), piece))

    def lifted(self) -> list[Building]:
        """Give what stands on the map where something else has been laid."""
        under = ((self._lookup(*tile), piece) for tile, piece in self.laid.items())
        return list(dict.fromkeys(old for old, piece in under if old and old != piece))

    def bare(self) -> "Ground":
        """Give the same map, with nothing laid."""
        return Ground(self._lookup, self.carries, self.locked)

    def ports(self, building: Building | None) -> tuple[Port, ...]:
        return ports_of(building, self.carries) if building else ()

    def is_line(self, building: Building) -> bool:
        """Tell whether a building is a plain piece of the same sort, which the drag may reshape."""
        return is_plain(building) and bool(self.ports(building))

    def is_terminal(self, tile: Tile) -> bool:
        """Whether something stands there that a drag may lead from or to, but not reshape."""
        building = self.at(tile)
        return bool(building and self.ports(building) and not is_plain(building))

    def inlet(self, tile: Tile, heading: int) -> Port:
        """Give the connector that a piece needs to be entered on this heading."""
        return Port(tile, (heading + 2) % 4, self._role(Role.IN))

    def outlet(self, tile: Tile, heading: int) -> Port:
        return Port(tile, heading % 4, self._role(Role.OUT))

    def facing(self, port: Port) -> Port | None:
        """Find the neighbour's connector on the same edge."""
        edge = port.outside, (port.side + 2) % 4
        return next((p for p in self.ports(self.at(edge[0])) if p[:2] == edge), None)

    def is_linked(self, port: Port) -> bool:
        other = self.facing(port)
        return other is not None and (other.role != port.role or port.role == Role.BOTH)

    def is_dumped(self, outlet: Port) -> bool:
        """Whether a belt's last tile leads into a trash, or bends into the vortex.

        A drag that ends beside either turns into it, so a drag on from there takes that back.
        """
        belt, sink = self.at(outlet.tile), self.at(outlet.outside)
        if not belt or not sink or outlet.role != Role.OUT or not self.is_line(belt):
            return False
        is_bent_in = belt.kind != self.line.tool and behaviour_of(sink) == Behaviour.DELIVERY
        return is_bent_in or behaviour_of(sink) == Behaviour.TRASH

    def _role(self, of_a_belt: Role) -> Role:
        return of_a_belt if self.line.is_one_way else Role.BOTH


def _placed(tile: Tile, building: Building) -> Tile:
    x, y, z = turned(tile, building.rotation)
    return building.x + x, building.y + y, building.floor + z
