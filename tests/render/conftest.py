import pygame
import pytest

from game.render.photo import photograph
from game.render.renderer import Renderer
from game.sim.simulation import Simulation
from game.world.commands import Build
from game.world.diagrams import diagram
from game.world.rig import Rig
from tests import pictures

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
PAINTWORKS = (
    """
    R> X> -> .  .  .  .  .  I> >  >  F> >  P> >  Z> >  T>
    G> X> -> M> .  .  -> N> .  O> -> .  -> -> -> .  .  .
    .  .  .  .  .  .  .  .  .  .  .  -v .  .  .  .  .  .
    K> X> -> -> .  .  .  .  .  .  .  Cv -> V> .  .  .  .
    .  .  .  .  .  -> -> -> .  .  .  .  .  .  .  .  .  .
    B> X> -> .  Y> .  .  .  I> >  F> >  T> .  .  .  .  .
    """,
    """
    .
    .
    .
    .  .  .  .  .  .  .  .  .  .  .  .  .  .  -> C>
    .  .  .  .  .  .  .  .  .  .  .  .  .  .  .  .
    """,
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
def paintworks():
    """Mixing, painting and crystals, a tank that is filling, and a painter with no paint."""
    kinds = {"M": "mixer", "N": "pipe-entrance", "O": "pipe-exit", "Z": "crystal-generator"}
    kinds |= {"C": "pipe-corner", "V": "pipe-lift-1-forward", "Y": "tank"}
    sources = {letter: ("paint-source", letter.lower()) for letter in "RGBK"}
    simulation = Simulation.new(seed=174, threads=1)
    simulation.execute(Build(diagram(*PAINTWORKS, **kinds, **sources).moved(-38, -9)))
    simulation.advance(3607)
    return simulation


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


@pytest.fixture
def check(check, gpu_if_any, monkeypatch, tmp_path):
    """Also draws the latest picture again on the GPU, and holds that to the software's."""
    calls, draw = [], Renderer.draw

    def noted(renderer, window, camera, *rest, **options):
        calls.append((renderer, camera, rest, options))
        draw(renderer, window, camera, *rest, **options)

    def on_both(name, pixels):
        check(name, pixels)
        if gpu_if_any and calls:
            renderer, camera, rest, options = calls[-1]
            draw(
                renderer, window := gpu_if_any.unseen_window(camera.size), camera, *rest, **options
            )
            again = pygame.surfarray.array3d(window.picture())
            pictures.compare_back_ends(pixels, again, tmp_path / f"{name}-gpu.png")

    monkeypatch.setattr(Renderer, "draw", noted)
    return on_both
