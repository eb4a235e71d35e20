"""Teaches a first railway, and then one that is joined to trunks."""

import numpy as np

from game.campaign.games import referee_of
from game.kernels import Records
from game.planning.ground import Cell
from game.shapes.codes import parse_shape
from game.shapes.colours import parse_colour
from game.sim.simulation import Simulation
from game.sim.snapshot import Journey, Stall
from game.sim.tick.work import UNLOADED
from game.sim.trains.railway import Train
from game.ui.goals.lessons.lesson import ON_COURSE, Lesson
from game.ui.goals.lessons.modules import VORTEX, Supply, dragging, free_end, line, mined, mining
from game.ui.goals.lessons.sites import Sites, holds, middle_of, near

_FAR = parse_shape("SuWuSuWu")
_NEAR = 60
"""A rail or a station within so many tiles of a place is taken to be meant for it."""
_RAILS = ("rail", "rail-corner", "rail-t", "rail-cross")


def railway(sites: Sites, simulation: Simulation) -> Lesson:
    miners = sites.miners(_FAR)
    if not len(miners):
        words = "Put sixteen on the far field, and merge them into four belts."
        fetch = "These shapes lie ready-made in a far field. Take the extractor: {slot}."
        return Lesson(words, "extractor", sites.free_field(_FAR), None, fetch, is_wide=True)
    field, rails = _cell(miners), sites.standing(*_RAILS)
    loaders = near(sites.standing("loader", "trunk-loader"), field, _NEAR)
    unloaders = sites.standing("unloader", "trunk-unloader")
    if not len(loaders) and not len(near(rails, field, _NEAR)):
        words = "Zoom out with {wheel}, and drag it from beside the field to beside the vortex."
        fetch = "It is too far for belts. Take the rail: {slot}."
        return Lesson(words, "rail", field, VORTEX, fetch, is_wide=True)
    if not len(loaders):
        words = "Put it on a straight rail near the field. {ROTATE} swaps the side of its inlets."
        fetch = "Trains need somewhere to load. Take the loading station: {slot}."
        return Lesson(words, "loader", _cell(near(rails, field, _NEAR)), None, fetch, is_wide=True)
    if not len(unloaders):
        words = "Put it on a straight rail near the vortex, with its outlets towards it."
        fetch = "Now for the other end. Take the unloading station: {slot}."
        at = _cell(near(rails, VORTEX, np.inf)) if len(rails) else None
        return Lesson(words, "unloader", at, None, fetch, is_wide=True)
    if _stall(simulation, loaders) == Stall.NO_INPUT:
        words = "Lead the four belts into the loading station."
        return Lesson(
            words, "belt", _cell(loaders), None, f"{words} Take the belt: {{slot}}.", is_wide=True
        )
    if lesson := _training(simulation, loaders, unloaders, rails):
        return lesson
    if not referee_of(simulation).flows.counted(UNLOADED)[_FAR]:
        return Lesson(
            "The train is running: click it to ride along. Meanwhile, lead four belts from the "
            "unloading station into the vortex.",
            at=_cell(unloaders),
            to=VORTEX,
            is_wide=True,
        )
    return ON_COURSE


def freight(sites: Sites, simulation: Simulation) -> Lesson:
    far, rails = mined(sites, "far shapes", _FAR), sites.standing(*_RAILS)
    mines, loaders = sites.holding(far.givers), sites.standing("trunk-loader")
    unloaders = sites.standing("trunk-unloader")
    if not any(holds(site, loaders) for mine in mines for site in sites.output(mine).sites):
        if not (end := free_end(sites, far)):
            return mining(sites, far)
        here = middle_of(end.block)
        if not len(loaders := near(loaders, here, 4 * _NEAR)):
            words = "Put it at the mine's port. It snaps to a block, and a rail runs through it."
            fetch = "A station for trunks takes a whole port. Take the loading one: {slot}."
            return Lesson(words, "trunk-loader", middle_of(end.outside), None, fetch, is_wide=True)
        words = "Drag from the mine to the station."
        return dragging(end, _cell(loaders), words, "The station waits for its shapes.")
    if not len(unloaders):
        words = "Put it on open ground near home, and drag a rail to it from the loading station."
        fetch = "Now for the other end. Take the unloading station for trunks: {slot}."
        return Lesson(words, "trunk-unloader", VORTEX, None, fetch, is_wide=True)
    if lesson := _training(simulation, loaders, unloaders, rails):
        return lesson
    supplies = Supply("station", _FAR, unloaders), mined(sites, "red paint", parse_colour("r"))
    lesson = line(sites, "paint", supplies)
    if lesson.design and lesson.design.job.name == "mine":
        words = "The station's trunk goes elsewhere. Drag a branch from it to “Paint, one port”."
        return Lesson(words, "trunk", _cell(unloaders), is_wide=True)
    return lesson


def _training(
    simulation: Simulation, loaders: Records, unloaders: Records, rails: Records
) -> Lesson | None:
    """Advise until a train runs that calls at one of each sort of station."""
    texts, trains = simulation.world.texts, list(simulation.railway.trains.values())
    ends = [{texts[each] for each in rows["setting"].tolist()} for rows in (loaders, unloaders)]

    def calls(train: Train) -> int:
        return sum(any(stop.station in names for stop in train.schedule.stops) for names in ends)

    meant = [train for train in trains if calls(train) or len(train.schedule.stops) < 2]
    if not (train := max(meant, key=calls, default=None)):
        words = "Put it anywhere on the line between the stations, and its panel opens."
        fetch = "A depot keeps one train. Take it: {slot}."
        at = _cell(near(rails, _cell(unloaders), np.inf)) if len(rails) else None
        return Lesson(words, "depot", at, None, fetch, is_wide=True)
    if calls(train) < len(ends):
        words = "Click the depot, choose “Add a stop”, and pick the station at each end."
        return Lesson(words, at=(train.depot.x, train.depot.y), is_wide=True)
    if train.status == Journey.NO_ROUTE:
        words = "The train has no way there. Drag a rail that joins its depot to both stations."
        fetch = "The train has no way there. Take the rail: {slot}."
        return Lesson(words, "rail", _cell(loaders), _cell(unloaders), fetch, is_wide=True)
    return None


def _cell(rows: Records) -> Cell:
    return int(rows["x"][0]), int(rows["y"][0])


def _stall(simulation: Simulation, stations: Records) -> Stall:
    inspection = simulation.inspect(*_cell(stations), int(stations["floor"][0]))
    return inspection.stall if inspection else Stall.NONE
