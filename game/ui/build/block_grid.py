"""Makes the grid of blocks bold while something that snaps to it is in hand."""

from functools import lru_cache

from game.catalog.tables import TRAITS
from game.planning.modules.pasting import GridPaste
from game.render.renderer import RenderOptions
from game.ui.build.builder import Builder
from game.ui.framework.feature import Feature, Frame
from game.world.layout import Layout


class BlockGrid(Feature):
    def __init__(self, options: RenderOptions, builder: Builder) -> None:
        self._options, self._builder = options, builder

    def follow(self, frame: Frame) -> None:
        builder, paste = self._builder, self._builder.paste
        is_module = isinstance(paste, GridPaste) or bool(paste and _snaps(paste.layout))
        self._options.bold_grid = builder.works_by_block or is_module


@lru_cache(maxsize=1)
def _snaps(layout: Layout) -> bool:
    return bool(TRAITS["snaps"].take(layout.rows["kind"]).any())
