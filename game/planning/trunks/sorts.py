"""Keeps one trunk from joining ports of a module that are meant for different goods."""

from itertools import product

import numpy as np

from game.catalog.kind import Behaviour, Carries, Role
from game.catalog.kinds import KINDS
from game.world.edges import Edge
from game.world.modules import Module
from game.world.world import World

_INSIDE = {Carries.TRUNK: Carries.SHAPES, Carries.MAIN: Carries.PAINT}
_WORKERS = (Behaviour.MACHINE, Behaviour.MIXER)


class PortSorts:
    """A stacker has two inlets and a cutter two outlets, so a module with such a machine has ports
    of two sorts. A drag joins the one that it asks about first, and the same one of every copy."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._taken: dict[tuple[str, Role], tuple[int, int, int]] = {}
        self._has_two: dict[tuple[str, Carries, Role], bool] = {}
        self._known: dict[Edge, bool] = {}

    def admits(self, port: Edge) -> bool:
        if port not in self._known:
            module = self._world.module_at(*port.block)
            self._known[port] = not module or self._is_first_of_its_sort(module, port)
        return self._known[port]

    def _is_first_of_its_sort(self, module: Module, port: Edge) -> bool:
        key = module.name, port.carries, port.role
        if key not in self._has_two:
            kinds = self._world.buildings.rows["kind"][self._world.numbers_of_module(module)]
            self._has_two[key] = any(_has_two(n, *key[1:]) for n in np.unique(kinds).tolist())
        if not self._has_two[key]:
            return True
        places = product(*map(range, module.design.size))
        along, across = next(place for place in places if module.block(*place) == port.block)
        side = (port.arm.side - module.rotation) * (-1 if module.is_mirrored else 1) % 4
        place = along, across, side
        return self._taken.setdefault((module.name, port.role), place) == place


def _has_two(number: int, carries: Carries, role: Role) -> bool:
    kind, wanted = KINDS[number], (_INSIDE[carries], role)
    alike = sum((each.carries, each.role) == wanted for each in kind.connectors)
    return kind.behaviour in _WORKERS and alike > 1
