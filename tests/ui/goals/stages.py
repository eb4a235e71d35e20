"""Campaigns that are part of the way through, for the tests of their panels and screens."""

from game.campaign.games import new_game, resume
from game.campaign.goals import Goal, Research
from game.campaign.reading import campaign
from game.shapes.codes import shape_code
from game.ui.factory.opening import Opening
from game.ui.menu import play
from game.world.commands import Build
from game.world.layout import Building, Layout

SEED = 7
NAMED = campaign().named


def reaching(*names):
    """The names of all the goals and research that come before these."""
    return [each.name for name in names for each in campaign().before(NAMED[name])]


def staged(done, *buildings, seconds=0, **progress):
    """The named goals are finished and the named research bought. No building need be unlocked."""
    simulation = new_game(SEED, sandbox=True, threads=1)
    simulation.execute(Build(Layout.of(buildings)))
    simulation.advance(100 + seconds * 60)
    state, done = simulation.state(), dict.fromkeys(done)
    state.progress["goals"] = {
        "finished": {name: 0 for name in done if isinstance(NAMED[name], Goal)},
        "studied": [name for name in done if isinstance(NAMED[name], Research)],
        **progress,
    }
    simulation.close()
    return resume(state, threads=1)


def begin_with(player, done, *buildings, **how):
    play(player.app, Opening(staged(done, *buildings, **how), "Factory"))
    player.frames()
    return player.screen


def sources(name, count, first=0):
    """Each gives the vortex a belt of a goal's shape. There is room for 72."""
    inlets = [
        (x, y, floor, rotation)
        for floor in range(3)
        for n in range(-3, 3)
        for x, y, rotation in ((-4, n, 0), (n, -4, 1), (3, n, 2), (n, 3, 3))
    ]
    code = shape_code(NAMED[name].shape)
    return [Building("item-source", *inlet, code) for inlet in inlets[first:][:count]]


def run(player, seconds):
    """Let game time pass, and then enough frames for the panels to hear of it."""
    player.ask(lambda simulation: simulation.advance(seconds * 60))
    player.frames(3, 0.16)
