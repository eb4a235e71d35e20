"""Runs a selection on the test rig, on a thread of its own."""

from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial

from game.catalog.kinds import NUMBER
from game.errors import InputError
from game.shapes.codes import shape_code
from game.shapes.colours import LETTERS
from game.sim.measure.trial import Trial, try_out
from game.world.layout import Layout
from game.world.rig import Rig, Sides
from game.world.terrain import Terrain


@dataclass(eq=False)
class TrialRun:
    layout: Layout
    feeds: Sides
    paints: Sides
    done: float = 0.0
    """This share of the present warm-up has run."""
    abandoned: bool = False
    future: Future[Trial] = field(default_factory=Future)

    @property
    def result(self) -> Trial | str | None:
        """Give what the trial found, or why it could not run, or None while it runs."""
        try:
            return self.future.result() if self.future.done() else None
        except InputError as error:
            return str(error)


class Tester:
    """Only the latest attempt matters: starting one abandons the one before."""

    def __init__(self) -> None:
        self.attempt: TrialRun | None = None
        self._worker = ThreadPoolExecutor(1, "rig")

    def start(self, layout: Layout, feeds: Sides, paints: Sides, belt_speed: int) -> None:
        self.abandon()
        self.attempt = attempt = TrialRun(layout, feeds, paints)
        told = partial(_note_progress, attempt)
        attempt.future = self._worker.submit(try_out, layout, feeds, paints, belt_speed, told)

    def abandon(self) -> None:
        if self.attempt:
            self.attempt.abandoned = True
            self.attempt.future.cancel()
        self.attempt = None

    def close(self) -> None:
        self.abandon()
        self._worker.shutdown(wait=False)


def supplies(layout: Layout, terrain: Terrain, otherwise: Rig) -> Rig:
    """Make the rig that comes nearest to the fields under a layout's extractors and wells."""
    shapes, paints = dict[int, str](), dict[int, str]()
    for kind, found in (("extractor", shapes), ("well", paints)):
        rows = layout.rows[layout.rows["kind"] == NUMBER[kind]]
        for rotation in range(4):
            for row in rows[rows["rotation"] == rotation][:1]:
                low, high, paint = terrain.fields_at([row["x"]], [row["y"]])[0].tolist()
                gives = LETTERS[paint] if kind == "well" else shape_code((low, high))
                found[(rotation + 2) % 4] = gives
    return Rig(_on_all_sides(shapes, otherwise.feeds), _on_all_sides(paints, otherwise.paints))


def _on_all_sides(found: dict[int, str], otherwise: Sides) -> Sides:
    if not found:
        return otherwise
    east, south, west, north = (found.get(side, min(found.values())) for side in range(4))
    return east, south, west, north


def _note_progress(attempt: TrialRun, share: float) -> None:
    if attempt.abandoned:
        raise CancelledError
    attempt.done = share
