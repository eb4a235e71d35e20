"""Runs every kernel of the engine once, so that none compiles in the middle of a game."""

from collections.abc import Callable

import numpy as np

from game.catalog.schedule import Schedule, Stop
from game.shapes.chains import apply_chain
from game.shapes.colours import mix
from game.shapes.operations import Operation, apply
from game.shapes.value import NOTHING
from game.sim.query.gather import Gatherer
from game.sim.simulation import Simulation
from game.sim.snapshot import Detail, View
from game.sim.tick.live import DELAY
from game.world.area import Area
from game.world.blocks import in_block
from game.world.commands import Build, Remove, SetBeltSpeed, Undo
from game.world.layout import Building, Layout
from game.world.world import World

_LINE = Layout.of([Building("item-source", -5, 0, setting="CuCuCuCu"), Building("belt", -4, 0)])
_MACHINE = Layout.of([Building("half-destroyer", -6, 6)])
_PIPES = Layout.of([Building("paint-source", -6, 2, setting="r"), Building("pipe-entrance", -5, 2)])
_WIRES = Layout.of([Building("constant", -6, 4, setting="1"), Building("not", -5, 4)])
_SCHEDULE = Schedule(1, (Stop("A", 1),))
_RAILS = Layout.of(
    [
        Building("depot", -9, 2, rotation=1, setting=_SCHEDULE.text),
        Building("loader", -9, 0, setting="A"),
        Building("depot", -19, 2, rotation=1, setting=_SCHEDULE.text),
        Building("depot", -29, 2, rotation=1, setting=_SCHEDULE.text),
    ]
)
_AREA = Area(-8, -8, 8, 8)


def _run_nothing() -> None:
    """The largest kernel can be compiled while those that edit a world still are."""
    nothing = Simulation(World(0, None), 120, threads=1)
    nothing.step(1, gather=lambda: None)


def _survey() -> None:
    world = World(0, None)
    scattered = _LINE.repeated((100 * step, 0) for step in range(100))
    world.judge(Build(scattered))
    numbers = world.place(scattered)
    world.building_at(0, 0, 0)
    world.buildings_in(_AREA, range(1))
    world.built_on(np.zeros((1, 2), np.int64), np.empty(0, np.int32))
    world.lift(numbers)
    world.forget(numbers)


def _with_factory(work: Callable[[Simulation], object]) -> Callable[[], None]:
    def step() -> None:
        simulation = Simulation.new(0, threads=1)
        simulation.execute(Build(_LINE))
        work(simulation)
        simulation.close()

    return step


def _plumb(simulation: Simulation) -> None:
    simulation.execute(Build(_PIPES))
    _look(simulation)
    _undo(simulation)
    _copy(simulation)


def _wire(simulation: Simulation) -> None:
    simulation.execute(Build(_WIRES))
    _look(simulation)


def _ride(simulation: Simulation) -> None:
    simulation.execute(Build(_RAILS))
    simulation.advance(DELAY)
    simulation.train_of(-9, 2, 0)
    _look(simulation)
    simulation.execute(Remove(Layout.of([Building("loader", -9, 0)])))
    simulation.execute(Build(_RAILS))
    simulation.advance(5 * DELAY)


def _lay_trunk(simulation: Simulation) -> None:
    trunk = Layout.of([in_block("trunk", 3, 3)])
    simulation.execute(Build(trunk))
    simulation.advance(DELAY)
    Gatherer(simulation).gather(View(_AREA, trunk.area(), range(1), Detail.NEAR))
    simulation.first_cause(60, 60, 0)
    simulation.execute(Remove(trunk))


def _rest(simulation: Simulation) -> None:
    simulation.execute(Build(_MACHINE))
    simulation.advance(15 * DELAY)
    simulation.execute(Remove(_LINE.joined(_MACHINE)))


def _run(simulation: Simulation) -> None:
    simulation.execute(Remove(_LINE.moved(1, 0)))
    simulation.advance(2 * DELAY)


def _inspect(simulation: Simulation) -> None:
    simulation.connected(0, 0, 0)
    simulation.first_cause(-4, 0, 0)
    simulation.stalled()


def _foresee(simulation: Simulation) -> None:
    simulation.foresight.ends_in(_AREA, 0)
    simulation.foresight.at(-4, 0, 0)
    apply(Operation.PASS.value, NOTHING, NOTHING, mix(0, 0))


def _upgrade(simulation: Simulation) -> None:
    simulation.execute(Build(_MACHINE))
    _look(simulation)
    simulation.execute(SetBeltSpeed(150))
    simulation.advance(2 * DELAY)
    Simulation.restore(simulation.state()).close()
    apply_chain(0, (NOTHING, NOTHING, NOTHING), 0)


def _undo(simulation: Simulation) -> None:
    simulation.advance(DELAY)
    simulation.execute(Remove(simulation.world.layout()))
    simulation.execute(Undo())


def _copy(simulation: Simulation) -> None:
    simulation.advance(DELAY)
    copy = simulation.start_copy()
    while copy.proceed():
        pass
    copy.state()


def _look(simulation: Simulation) -> None:
    Gatherer(simulation).gather(View(_AREA, _AREA, range(1), Detail.NEAR))


def _look_from_afar(simulation: Simulation) -> None:
    gatherer = Gatherer(simulation)
    gatherer.gather(View(_AREA, _AREA, range(1), Detail.FAR))
    gatherer.prepare(View(_AREA, _AREA.grown(1), range(1), Detail.FAR))


Steps = tuple[tuple[str, Callable[[], None]], ...]

# The steps are compiled in this order, several at once, so the longest of each list come first.
EDITING: Steps = (
    ("Surveying the land", _survey),
    ("Assembling machines", _with_factory(lambda _: None)),
    ("Oiling the gears", _run_nothing),
)
RUNNING: Steps = (
    ("Looking ahead", _with_factory(_foresee)),
    ("Drawing the map", _with_factory(_look_from_afar)),
    ("Setting up the camera", _with_factory(_look)),
    ("Keeping records", _with_factory(_copy)),
    ("Finding the rhythm", _with_factory(_rest)),
    ("Counting shapes", _with_factory(_inspect)),
    ("Starting the belts", _with_factory(_run)),
    ("Sweeping up", _with_factory(_undo)),
)
LATER: Steps = (
    ("Raising trunks", _with_factory(_lay_trunk)),
    ("Laying rails", _with_factory(_ride)),
    ("Laying pipes", _with_factory(_plumb)),
    ("Running wires", _with_factory(_wire)),
    ("Tuning machines", _with_factory(_upgrade)),
)
"""A new campaign does not wait for these, so they hold only what is locked at its start."""
