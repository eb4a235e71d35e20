"""The page that sets what is made against what is used, shape by shape and paint by paint."""

from collections.abc import Mapping
from typing import NamedTuple

from game.campaign.games import referee_of
from game.campaign.recipes import Product
from game.planning.balance import Balance, balances, wanted_by
from game.shapes.codes import shape_code
from game.ui.factory.asking import Question
from game.ui.factory.playthrough import Playthrough
from game.ui.statistics.page import HEIGHT, INTERVAL, RIGHT, Page
from game.ui.widgets.dialogs import BODY_TOP, INSET
from game.ui.widgets.products import paint_product
from game.ui.widgets.sheet import Act, Sheet, Tip
from game.ui.widgets.theme import Theme, Type
from game.ui.words.products import amount_of, product_name

_BARS, _BAR_WIDTH = INSET + 62, 226
_COLUMNS = {"made": 410, "used": 510, "delivered": 600, "trashed": 685, "goals need": 775}
_VERDICT = RIGHT - 12


class BalanceTable(NamedTuple):
    rows: tuple[Balance, ...]
    first: int
    length: int
    deficits: int


class Balances(Page[BalanceTable]):
    title, list_top, row_height, rows = "Made and used", BODY_TOP + 24, 50, 10

    def __init__(self, pages: Mapping[str, Act], game: Playthrough) -> None:
        super().__init__(pages)
        self._question = Question[list[Balance]](game.asker, self._adopt)
        self._wanted, self._age = wanted_by(game.standing), 0.0
        self._places: dict[Product, int] = {}
        self._rows: list[Balance] = []

    def length(self) -> int:
        return len(self._rows)

    def advance(self, seconds: float) -> None:
        self._age += seconds
        wanted = self._wanted
        self._question.ask(self._age // INTERVAL, lambda s: balances(referee_of(s).flows, wanted))

    def shows(self) -> BalanceTable | None:
        if self._question.answer is None:
            return None
        deficits = sum(row.deficit > 0 for row in self._rows)
        rows = tuple(self._rows[self.first :][: self.rows])
        return BalanceTable(rows, self.first, self.length(), deficits)

    def paint(self, theme: Theme, shown: BalanceTable) -> Sheet:
        sheet = self.begin(theme, "kinds", "Nothing was made in the last minute.")
        sheet.text("in the last minute", (_BARS, BODY_TOP + 10), Type.SMALL, "quiet")
        for name, x in _COLUMNS.items():
            if name != "goals need" or self._wanted:
                sheet.text(name, (x, BODY_TOP + 10), Type.SMALL, "quiet", 1)
        for place, row in enumerate(shown.rows):
            self._paint_row(sheet, row, self.list_top + place * self.row_height)
        if shown.deficits:
            words = f"Stocks of {shown.deficits:,} are running down: more is used than is made."
            sheet.text(words, (INSET, HEIGHT - 18), Type.SMALL, "danger")
        return sheet

    def _adopt(self, rows: list[Balance]) -> None:
        """A row moves only when it falls short or recovers, so that the list can be read."""
        for row in rows:
            self._places.setdefault(row.product, len(self._places))
        self._rows = sorted(rows, key=lambda row: (-row.urgency, self._places[row.product]))

    def _paint_row(self, sheet: Sheet, row: Balance, top: float) -> None:
        product, height = row.product, self.row_height - 4
        middle, colour = top + height / 2, ("accent", "caution", "danger")[row.urgency]
        sheet.box((INSET, top, RIGHT - INSET, height), "raised", "danger" if row.deficit else "")
        paint_product(sheet, product, (INSET + 30, middle), 40)
        name = product_name(product) if isinstance(product, int) else shape_code(product)
        sheet.spot((INSET + 6, top + 2, 48, height - 4), name, lambda: None, Tip(name))
        scale = _BAR_WIDTH / max(row.made, row.used, row.wanted)
        for amount, y, ink in ((row.made, middle - 11, colour), (row.used, middle + 2, "quiet")):
            sheet.box((_BARS, y, _BAR_WIDTH, 9), "well", radius=3)
            if amount:
                sheet.box((_BARS, y, max(amount * scale, 3), 9), ink, radius=3)
        if row.wanted:
            sheet.box((_BARS + row.wanted * scale - 1, middle - 15, 2, 17), "text", radius=0)
        amounts = row.made, row.used, row.delivered, row.trashed, row.wanted
        for place, (amount, x) in enumerate(zip(amounts, _COLUMNS.values(), strict=True)):
            style, ink = (Type.STRONG, "text") if place < 2 else (Type.BODY, "quiet")
            if amount or place < 2:
                sheet.text(amount_of(product, amount), (x, middle), style, ink, 1)
        if row.urgency:
            words = "from stock" if row.deficit else "short"
            words = f"{amount_of(product, row.deficit or row.shortfall)} {words}"
            sheet.text(words, (_VERDICT, middle), Type.STRONG, colour, 1)
