"""Gathers one distant view over several questions, so that the world never stands still for it."""

from dataclasses import replace

import numpy as np

from game.sim.core import Core
from game.sim.query.gather import Gatherer
from game.sim.query.presence import SLICE, PresenceReader
from game.sim.snapshot import CELL, Presence, Snapshot, View

_EMPTY_STRIP = SLICE // 16
"""A strip of bare land takes about as long as so many cells that hold something."""


class MapSurvey:
    """The presence map is read in strips. After an edit meanwhile, only later strips show it."""

    def __init__(self, view: View) -> None:
        self._view = view
        self._reader: PresenceReader | None = None
        self._strips: list[Presence] = []

    def proceed(self, simulation: Core) -> Snapshot | None:
        """Do about a frame's share, between ticks. The last call returns the snapshot."""
        view, area, done = self._view, self._view.still_area, 0
        reader = self._reader = self._reader or PresenceReader(simulation)
        height = max(SLICE * view.step // area.width, 1) * view.step
        for top in range(area.top, area.bottom, height)[len(self._strips) :]:
            strip = area._replace(top=top, bottom=min(top + height, area.bottom))
            reader.follow(view._replace(still_area=strip), is_whole=True)
            if not reader.latest:
                break
            self._strips.append(reader.latest)
            done += _EMPTY_STRIP + int(np.count_nonzero(reader.latest.cells["figure"]))
            if done >= SLICE:
                return None
        gatherer = Gatherer(simulation)
        simulation.catch_up(gatherer.clusters_in(view))
        return replace(gatherer.read(view, simulation.tick), presence=self._presence())

    def _presence(self) -> Presence | None:
        if not self._strips:
            return None
        cells = np.concatenate([strip.cells.view(np.uint8) for strip in self._strips]).view(CELL)
        return self._strips[-1]._replace(cells=cells, area=self._view.still_area)
