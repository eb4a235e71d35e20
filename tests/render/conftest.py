import pygame
import pytest

from game.render.photo import photograph
from game.sim.simulation import Simulation
from game.world.diagrams import diagram
from game.world.rig import Rig

WORKSHOP = (
    """
    I> >  >  S> >  R> >  v  .  .  .  .
    .  .  .  .  .  .  .  v  .  .  .  .
    G> >  L> .  .  A> >  >  >  K> >  T>
    .  .  .  .  .  .  .  .  .  .  .  .
    X> >  >  c> >  >  P> >  >  >  >  v
    .  .  .  .  >  T> .  .  .  .  .  v
    G> >  U> .  .  .  .  .  .  .  .  Tv
    """,
    """
    .  .  .  .  .  .  .  .  .  .  .  .
    .  .  .  .  .  .  .  .  .  .  .  .
    .  .  .  .  .  .  .  .  >  .  .  .
    .  .  .  .  .  .  .  .  ^  .  .  .
    .  .  .  .  .  .  .  .  ^  .  .  .
    .  .  .  .  .  .  .  .  ^  .  .  .
    .  .  .  >  >  >  >  >  ^  .  .  .
    """,
    """
    .  Xv .  .  .  .  .  .  .  .  .  .
    .  v  .  .  .  .  .  .  .  .  .  .
    .  v  .  .  .  .  .  .  .  .  .  .
    .  >  >  H> >  >  >  >  >  >  T> .
    """,
)


def pytest_addoption(parser):
    parser.addoption(
        "--renew-pictures", action="store_true", help="replace tests/render/pictures/*.png"
    )


@pytest.fixture(scope="session")
def workshop():
    """Three floors with a corner, a throw, a lift, a stacker, and every sort of part."""
    return diagram(
        *WORKSHOP,
        shape="RrRrRrRr",
        G=("item-source", "SgSgWyWy"),
        X=("item-source", "CbCbCbCb:cmcmcwcw"),
    )


@pytest.fixture(scope="session")
def running():
    """Puts a layout on the rig, and runs it until its belts are full."""

    def start(layout, ticks=1807):
        simulation = Simulation.on_rig(layout, Rig(), threads=1)
        simulation.advance(ticks)
        return simulation

    return start


@pytest.fixture(scope="session")
def shoot():
    """The picture that a camera takes, as [x, y, channel]."""
    return lambda simulation, camera: pygame.surfarray.array3d(photograph(simulation, camera))
