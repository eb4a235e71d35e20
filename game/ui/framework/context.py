"""What every feature may use."""

from collections.abc import Callable
from dataclasses import dataclass

from game.catalog.kind import Tile
from game.ui.factory.playthrough import Playthrough
from game.ui.framework.notice import Notice
from game.ui.input.keys import Action
from game.ui.shell.app import App
from game.ui.widgets.panel import Board


@dataclass(frozen=True)
class Context:
    app: App
    game: Playthrough
    notice: Notice
    board: Board
    perform: Callable[[Action], None]
    """This does what an action's key does, so a button need not know whose action it is."""

    def pointed_tile(self) -> Tile | None:
        """Give the tile under the mouse, unless a panel is in the way."""
        mouse, camera = self.app.mouse, self.game.camera
        if mouse is None or self.board.covers(mouse):
            return None
        return *camera.tile_at(mouse), camera.floor
