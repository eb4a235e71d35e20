"""A map with every sort of thing that fills a block."""

from game.catalog.modules import Plate
from game.sim.simulation import Simulation
from game.world.blocks import in_block, port
from game.world.commands import IS_PLACED, Build
from game.world.layout import Building, Layout
from tests.sim.geometry import across

CODES = ("CrCrCrCr", "SySySySy", "RbRbRbRb:CwCwCwCw")


def beside(ends, kind, step, settings=("",)):
    others = (
        Building(
            kind, *across(b[1:4], b.rotation, step), b.rotation, settings[b.floor % len(settings)]
        )
        for b in ends
    )
    return [*ends, *others]


def giving(x, y, rotation, *codes):
    return beside(port("launcher", x, y, rotation), "item-source", -1, codes)


def module(name, x, y, length):
    plates = (Plate(name, (length, 1), (along, 0)).text for along in range(length))
    return [in_block("module", x + n, y)._replace(setting=text) for n, text in enumerate(plates)]


def trunk_works():
    """Two ports merge into an intake, past a jammed spur and under a main that crosses both."""
    pieces = [
        *module("Painted stars", 0, 1, 2),
        *giving(1, 1, 0, *CODES),
        in_block("trunk", 2, 1),
        in_block("trunk-merger", 3, 1),
        *module("Mill", 3, 2, 1),
        *giving(3, 2, 3, CODES[0]),
        in_block("trunk", 4, 1),
        in_block("trunk-splitter-mirrored", 5, 1),
        in_block("trunk-corner", 5, 2, 0, 1),
        in_block("trunk", 6, 2),
        in_block("trunk-corner", 6, 1),
        in_block("trunk-lift-up-1-left", 6, 0, 0, 3),
        in_block("intake", 5, 0, 1, 2),
        *beside(port("pipe-entrance", 1, -1, 0), "paint-source", -1, "gcg"),
        in_block("main-lift-up-2-left-mirrored", 2, -1),
        in_block("main", 2, 0, 2, 1),
        in_block("main", 2, 1, 2, 1),
        in_block("main-lift-down-2-forward", 2, 2, 2, 1),
        in_block("main-corner", 2, 3, 0, 1),
        in_block("main-loader", 3, 3)._replace(setting="Wells"),
        in_block("trunk-unloader", 4, 3)._replace(setting="Shop"),
        in_block("trunk", 5, 3),
        in_block("trunk-lift-up-1-backward", 6, 3),
    ]
    simulation = Simulation.new(seed=7, threads=1)
    assert IS_PLACED[simulation.execute(Build(Layout.of(pieces))).verdicts].all()
    simulation.advance(1807)
    return simulation
