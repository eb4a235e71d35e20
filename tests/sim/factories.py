"""Runs small factories on the rig."""

from game.cli.factories.running import measure
from game.sim.simulation import Simulation
from game.world.diagrams import diagram
from game.world.layout import Layout
from game.world.rig import rig_for


def factory(*floors, speed=120, feeds=("CuCuCuCu",) * 4, **legend):
    layout = floors[0] if isinstance(floors[0], Layout) else diagram(*floors, **legend)
    return Simulation.on_rig(layout, rig_for(layout, feeds), speed, threads=1)


def a_minute_of(simulation, warmup=60):
    simulation.advance(warmup * 60)
    simulation.synchronise()
    return measure(simulation, 60, False, lambda *_: None)


def rate(simulation, warmup=60):
    return sum(a_minute_of(simulation, warmup)["delivered"].values())
