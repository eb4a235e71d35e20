"""Draws a batch's sprites and ribbons. The depth buffer holds each pixel's level."""

from functools import cache, partial

import numpy as np

from game.render.art.profiles import Profiles
from game.render.gpu.batches import Batch, passes_of
from game.render.gpu.device import OVER, Depth, Device
from game.render.gpu.tables import Table


class Quads:
    """A batch that has been uploaded. It can be drawn until the next one is."""

    def __init__(self, device: Device, batch: Batch, atlas: Table, profiles: Profiles) -> None:
        words, colours = device.tables["quads"], device.tables["profiles"]
        self._passes = cache(partial(passes_of, batch))
        colours.hold(profiles.colours)
        parts = batch.layers, batch.cells, batch.ribbons, profiles.starts.astype(np.int32)
        starts = words.fill(*parts, batch.quads)
        self._draw = partial(
            device.draw, "quads", words=words, starts=starts, atlas=atlas, profiles=colours
        )

    def draw(self, layers: range, marks_all: bool) -> None:
        """The levels of the last pass are marked only if something more is to be drawn."""
        passes = self._passes(layers)
        for each in passes:
            self._draw(each.shown, Depth.TEST, OVER, marks=False)
            if marks_all or each is not passes[-1]:
                for quads, depth in ((each.raising, Depth.RAISE), (each.setting, Depth.SET)):
                    if quads:
                        self._draw(quads, depth, OVER, marks=True)
