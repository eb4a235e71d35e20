"""Runs searches off the main thread, and flies to what they find."""

from collections.abc import Callable
from functools import partial

from game.campaign.recipes import Product
from game.catalog.kind import MINE
from game.planning.prospecting import REACH, Find, fields_near, seams_near
from game.ui.framework.context import Context
from game.ui.framework.feature import Feature
from game.ui.input.keys import Action, key_names
from game.ui.search.search_dialog import LISTED, Results, SearchDialog
from game.ui.widgets.sheet import Act
from game.ui.words.products import product_name
from game.world.mine import Mine


class Finder(Feature):
    def __init__(self, context: Context, fly_to: Callable[[float, float, int], None]) -> None:
        self._app, self._game, self._notice = context.app, context.game, context.notice
        self._fly_to = fly_to
        self._tour: tuple[Product, list[Find], int] | None = None
        """What was last flown to: its kind, all that were found with it, and its place in them."""

    def acts(self) -> dict[Action, Act]:
        return {Action.FIND: self._open, Action.FIND_NEXT: self._next}

    def visit(self, product: Product, floor: int) -> None:
        """Fly to the field or seam that is nearest to the vortex."""

        def arrive(found: Results) -> None:
            if finds := found.seams if floor == MINE else found.fields:
                self._go(product, finds, 0)
            else:
                self._notice.warn(f"There is none within {REACH:,} tiles of the vortex.")

        self._search(product, arrive, (0, 0), (floor,))

    def _open(self) -> None:
        if not self._game.terrain:
            self._notice.tell("The test rig has no fields.")
            return
        camera = self._game.camera
        search = partial(self._search, origin=(int(camera.x), int(camera.y)))
        last = self._tour[0] if self._tour else None
        self._app.ask(SearchDialog(self._game.standing, search, self._go, last))

    def _next(self) -> None:
        if self._tour:
            product, finds, place = self._tour
            self._go(product, finds, (place + 1) % len(finds))
        else:
            self._open()

    def _search(
        self,
        product: Product,
        then: Callable[[Results], None],
        origin: tuple[int, int],
        floors: tuple[int, ...] = (0, MINE),
    ) -> None:
        terrain = self._game.terrain
        assert terrain

        def work() -> Results:
            fields = fields_near(terrain, product, *origin, LISTED) if 0 in floors else []
            seams = seams_near(Mine(terrain.seed), product, *origin, LISTED * (MINE in floors))
            return Results(product, origin, fields, seams)

        self._app.in_background(work, then, self._notice.warn)

    def _go(self, product: Product, finds: list[Find], place: int) -> None:
        self._tour, find = (product, finds, place), finds[place]
        self._fly_to(find.x + 0.5, find.y + 0.5, find.floor)
        if find.floor != self._game.camera.floor:
            self._notice.tell("The seam lies below this place, and the mine is not open yet.")
        elif len(finds) > 1:
            which = f"{'seam' if find.floor else 'field'} {place + 1} of {len(finds)}"
            key = key_names()[Action.FIND_NEXT]
            self._notice.tell(f"{product_name(product)}: {which}. {key} flies to the next.")
