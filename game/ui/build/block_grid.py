"""Makes the grid of blocks bold while something that snaps to it is in hand."""

from functools import lru_cache

from game.catalog.kinds import NUMBER
from game.catalog.tables import TRAITS
from game.render.renderer import RenderOptions
from game.ui.build.builder import Builder
from game.ui.framework.feature import Feature, Frame
from game.world.layout import Layout


class BlockGrid(Feature):
    def __init__(self, options: RenderOptions, builder: Builder) -> None:
        self._options, self._builder = options, builder

    def follow(self, frame: Frame) -> None:
        tool, paste = self._builder.tool, self._builder.paste
        snaps = TRAITS["snaps"][NUMBER[tool.kind]] if tool else paste and _snaps(paste.layout)
        self._options.bold_grid = bool(snaps)


@lru_cache(maxsize=1)
def _snaps(layout: Layout) -> bool:
    return bool(TRAITS["snaps"].take(layout.rows["kind"]).any())
