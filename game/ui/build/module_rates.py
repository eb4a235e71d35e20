"""Runs modules on the rig, on a thread of its own, and remembers what it measured."""

import time
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from functools import partial
from hashlib import blake2b
from typing import NamedTuple

import numpy as np

from game.catalog.kind import Carries, Role
from game.errors import InputError
from game.planning.modules.copies import Stencil, stencil_of
from game.planning.starter.meanings import meanings_of
from game.sim.measure.edge_flows import EdgeFlows, measure_edges
from game.world.edges import Edge
from game.world.layout import Layout
from game.world.modules import modules_in, without_plates
from game.world.rig import Rig

MOST_LISTED = 8
"""A card lists so many ports."""
_MOST_KEPT = 200
_MOST_AT_ONCE = 10_000
_SIDES = ("east", "south", "west", "north")


class Specimen(NamedTuple):
    """A module apart from its place. Copies that face the same way have one fingerprint."""

    stencil: Stencil
    edges: tuple[Edge, ...]
    """Its inlets come first."""
    fingerprint: bytes

    @classmethod
    def of(cls, layout: Layout) -> "Specimen":
        stencil = stencil_of(layout, 0)
        rows = without_plates(stencil.layout).rows
        rows = rows[np.lexsort((rows["kind"], rows["floor"], rows["y"], rows["x"]))]
        used, rows["setting"] = np.unique(rows["setting"], return_inverse=True)
        texts = repr([layout.settings[number] for number in used]).encode()
        edges = sorted(stencil.outline.open_edges(), key=lambda edge: (edge.role, edge.carries))
        return cls(stencil, tuple(edges), blake2b(rows.tobytes() + texts).digest())


class ModuleRates:
    """Only the module that was asked about last is worth finishing."""

    def __init__(self) -> None:
        self._worker = ThreadPoolExecutor(1, "modules")
        self._runs: dict[tuple[bytes, Rig, int], Future[EdgeFlows]] = {}
        self._wanted: object = None
        self._wanted_since = 0.0

    def of(
        self, specimen: Specimen, rig: Rig, belt_speed: int, delay: float = 0
    ) -> EdgeFlows | str | None:
        """Give what was measured, or why nothing could be, or None while the rig runs.

        A run begins once the same module has been asked about for `delay` seconds.
        """
        if (key := (specimen.fingerprint, rig, belt_speed)) != self._wanted:
            self._wanted, self._wanted_since = key, time.monotonic()
        if key not in self._runs:
            if time.monotonic() < self._wanted_since + delay:
                return None
            for oldest in list(self._runs)[:-_MOST_KEPT]:
                del self._runs[oldest]
            work = partial(self._measure, specimen.stencil.layout, key)
            self._runs[key] = self._worker.submit(work)
        try:
            return self._runs[key].result() if self._runs[key].done() else None
        except InputError as error:
            return str(error)
        except CancelledError:
            del self._runs[key]
            return None

    def give_up(self) -> None:
        """A run that nobody waits for would only take a core from the frames."""
        self._wanted = None

    def close(self) -> None:
        self.give_up()
        self._worker.shutdown(wait=False)

    def _measure(self, layout: Layout, key: tuple[bytes, Rig, int]) -> EdgeFlows:
        def go_on(_: float) -> None:
            if key != self._wanted:
                raise CancelledError

        go_on(0)
        return measure_edges(layout, *key[1:], go_on)


def edge_words(edge: Edge, specimen: Specimen) -> str:
    goods = "Paint" if edge.carries == Carries.MAIN else "Shapes"
    for module in modules_in(specimen.stencil.layout):
        goods = meanings_of(module).get(edge, goods).capitalize()
    return f"{goods} {'in' if edge.role == Role.IN else 'out'}, {_SIDES[edge.arm.side]}"


def flow_words(edge: Edge, flows: EdgeFlows) -> str:
    if edge not in flows.rates:
        return ""
    return f"{flows.rates[edge]:,}{' L' * (edge.carries == Carries.MAIN)}"


def port_lines(layout: Layout, belt_speed: int) -> tuple[str, ...]:
    """Describe a module's ports. It runs the rig on the calling thread, unless that takes long."""
    if len(modules_in(layout)) != 1:
        return ()
    specimen = Specimen.of(layout)
    edges = specimen.edges
    lines = [edge_words(edge, specimen) for edge in edges]
    if edges and len(layout) <= _MOST_AT_ONCE:
        flows = measure_edges(stencil_of(layout, 0).layout, Rig(), belt_speed)
        rates = (flow_words(edge, flows) for edge in edges)
        lines = [
            line + f": {rate} a minute" * bool(rate)
            for line, rate in zip(lines, rates, strict=True)
        ]
    more = len(lines[MOST_LISTED:])
    return (*lines[:MOST_LISTED], *[f"and {more:,} more"] * bool(more))
