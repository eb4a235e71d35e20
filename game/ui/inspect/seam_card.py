"""The panel that describes the seam under the mouse."""

from game.catalog.kind import MINE
from game.planning.needs import drill_rate
from game.planning.trunks.drilling import drills_to_fill
from game.ui.framework.context import Context
from game.ui.framework.feature import Feature, Frame
from game.ui.framework.floating import Floating
from game.ui.hud.minimap_panel import WIDTH
from game.ui.inspect.card import Card
from game.ui.widgets.products import paint_product
from game.ui.widgets.sheet import LINE, PAD, Sheet
from game.ui.widgets.theme import Theme, Type
from game.ui.words.products import amount_of, many, product_name
from game.world.blocks import block_of
from game.world.mine import Mine, Seam

Shown = tuple[Seam, int, int]
"""A seam, the belts' speed, and how many times as much research makes drills give."""


class SeamCard(Floating[Shown], Feature):
    side = 1
    solid = False

    def __init__(self, context: Context, card: Card) -> None:
        super().__init__(context.app, context.board)
        self._game, self._card = context.game, card
        self._seam: Seam | None = None

    def follow(self, frame: Frame) -> None:
        game, self._seam = self._game, None
        if frame.mouse and game.terrain and game.camera.floor == MINE:
            self._seam = Mine(game.seed).seam_at(*block_of(*game.camera.tile_at(frame.mouse)))

    def shows(self) -> Shown | None:
        """It gives way to the card of a building."""
        standing = self._game.standing
        if not self._seam or self._card.shows():
            return None
        return self._seam, standing.belt_speed, standing.upgrades.drilling

    def paint(self, theme: Theme, shown: Shown) -> Sheet:
        seam, belt_speed, drilling = shown
        product = seam.load if seam.load[0] else seam.load[1]
        rate = drill_rate(product, seam.grade * drilling, belt_speed)
        full = "trunk" if seam.load[0] else "main"
        rows = {
            "A drill gives": f"{amount_of(product, rate)} a minute",
            f"A full {full} takes": many(drills_to_fill(seam, drilling), "drill"),
            "It has room for": many(len(seam.blocks), "drill"),
        }
        sheet = Sheet(theme, WIDTH, 62 + len(rows) * LINE)
        paint_product(sheet, product, (PAD + 18, 28), 38)
        sheet.text(product_name(product), (PAD + 46, 20), Type.STRONG)
        sheet.text(f"A seam of grade {seam.grade}", (PAD + 46, 38), Type.SMALL, "accent")
        for row, (name, figure) in enumerate(rows.items()):
            sheet.text(name, (PAD, 64 + row * LINE), Type.SMALL, "quiet")
            sheet.text(figure, (WIDTH - PAD, 64 + row * LINE), Type.SMALL, align=1)
        return sheet
