"""Teaches modules, trunks, mains and the mine."""

from collections.abc import Sequence
from typing import NamedTuple

from game.campaign.recipes import Product
from game.catalog.kind import MINE, STEPS, Carries, Role
from game.kernels import Records
from game.planning.ground import Cell
from game.planning.prospecting import seams_near
from game.planning.starter.design import JOBS, Scale
from game.planning.starter.designs import design
from game.shapes.codes import parse_shape
from game.shapes.colours import parse_colour
from game.ui.goals.lessons.lesson import ON_COURSE, Lesson
from game.ui.goals.lessons.sites import Site, Sites, Trail, holds, middle_of
from game.world.blocks import port
from game.world.edges import Edge, edges_of
from game.world.layout import Building
from game.world.mine import GEODE

VORTEX = 0, 0
_SQUARES, _STARS, _DIAMONDS = (parse_shape(f"{form}u" * 4) for form in "RSW")


class Supply(NamedTuple):
    """What one inlet of a module is to be given."""

    name: str
    product: Product
    givers: Records
    """The extractors, wells or stations that have it."""


def mined(sites: Sites, name: str, product: Product) -> Supply:
    return Supply(name, product, sites.miners(product))


def modules(sites: Sites) -> Lesson:
    """There are no trunks yet, so the modules touch, and belts go on from the last."""
    stars = mined(sites, "stars", _STARS)
    mines = {site: sites.output(site) for site in sites.holding(stars.givers)}
    halving = sites.standing("half-destroyer")
    fed = [site for trail in mines.values() for site in trail.sites if holds(site, halving)]
    if not fed:
        if not (free := next((t.loose_end for t in mines.values() if t.loose_end), None)):
            return mining(sites, stars)
        words = "Put it against the mine's port. It turns to fit, and ports that touch are joined."
        return _from_library("half-destroy", "That mines twelve belts of stars.", words, free)
    trail = sites.output(fed[0])
    if end := trail.loose_end:
        words = "Click in the next block, at the edge that touches the module's port."
        fetch = "Twelve lanes leave that port, and need twelve catchers. Take the port: {slot}."
        return Lesson(words, "port-out", middle_of(end.outside), None, fetch, is_wide=True)
    for edge in sites.ports(fed[0], Role.OUT):
        catcher = port("catcher", *edge.outside, edge.arm.side)[1]
        dx, dy = STEPS[edge.arm.side]
        if not sites.world.number_at(catcher.x + dx, catcher.y + dy, 0):
            words = (
                "Hold Ctrl, and drag from a catcher into the vortex. That lays all twelve belts, "
                "so clear a way for them first. {HOME} flies there while you drag."
            )
            fetch = "Belts go on from the catchers. Take the belt: {slot}."
            return Lesson(words, "belt", (catcher.x, catcher.y), VORTEX, fetch)
    return ON_COURSE


def highways(sites: Sites) -> Lesson:
    supplies = mined(sites, "squares", _SQUARES), mined(sites, "diamonds", _DIAMONDS)
    return line(sites, "stack", supplies)


def tiles(sites: Sites) -> Lesson:
    supplies = mined(sites, "squares", _SQUARES), mined(sites, "green paint", parse_colour("g"))
    return line(sites, "paint", supplies)


def line(sites: Sites, job: str, supplies: Sequence[Supply]) -> Lesson:
    """Lead from two supplies through one module to the vortex."""
    candidates = sites.holding(sites.standing(JOBS[job].machine, f"bent-{JOBS[job].machine}"))
    works = [(site, _fed(sites, site, supplies)) for site in candidates]
    suited = [(site, fed) for site, fed in works if fed is not None]
    site, fed = max(suited, key=lambda each: sum(each[1]), default=(None, [False] * len(supplies)))
    lacking = [place for place, is_fed in enumerate(fed) if not is_fed]
    mistakes = (_mistake(sites, each, supplies) for each in candidates if site is None)
    if mistake := next(filter(None, mistakes), None):
        return mistake
    ends = {place: free_end(sites, supplies[place]) for place in lacking}
    for place, end in ends.items():
        if not end:
            return mining(sites, supplies[place])
    if site is None:
        words = "Click on bare ground. Leave a block free round it, for the trunks."
        return _from_library(job, f"Now for the {JOBS[job].machine}s.", words, None)
    for place, end in ends.items():
        assert end
        inlet, name = _inlets(sites, site)[place], supplies[place].name
        words = f"Drag from the {name} to this port of the module."
        if job == "stack":
            words += f" It takes the {JOBS[job].inputs[place].meaning}."
        return dragging(end, middle_of(inlet.block), words, f"The {name} must get to the module.")
    return delivering(sites.output(site), "All is fed.")


def mining(sites: Sites, supply: Supply) -> Lesson:
    job = "pump" if isinstance(supply.product, int) else "mine"
    words = (
        f"Hold it over a field of {supply.name}, and it fits itself. {{ROTATE}} turns its port. "
        "Click to build it."
    )
    lesson = _from_library(job, f"This needs a whole port of {supply.name}.", words, None)
    return lesson._replace(at=sites.free_field(supply.product))


def free_end(sites: Sites, supply: Supply) -> Edge | None:
    """Find where a trunk or a port ends that has the supply and gives it to nothing."""
    trails = (sites.output(site) for site in sites.holding(supply.givers))
    return next(
        (trail.loose_end for trail in trails if trail.loose_end and not trail.arrives), None
    )


def dragging(end: Edge, to: Cell, words: str, why: str) -> Lesson:
    kind = "main" if end.carries == Carries.MAIN else "trunk"
    what = "a main, which is a trunk for paint" if kind == "main" else "the trunk"
    words += " It finds its own way, and rises over what it meets."
    fetch = f"{why} Take {what}: {{slot}}."
    floor = min(end.arm.level, 0)
    return Lesson(words, kind, middle_of(end.block), to, fetch, is_wide=True, floor=floor)


def delivering(trail: Trail, why: str) -> Lesson:
    if trail.arrives or not trail.loose_end:
        return ON_COURSE
    words = "Drag on to the vortex, where the trunk ends in an intake or joins one."
    return dragging(trail.loose_end, VORTEX, words, f"{why} What is left is the way to the vortex.")


def descent(sites: Sites) -> Lesson:
    world, drills = sites.world, sites.standing("drill")
    seams = world.seams_under(drills)
    drills = drills[(seams["low"] == GEODE[0]) & (seams["high"] == GEODE[1])]
    if not len(drills):
        assert world.mine
        seam = seams_near(world.mine, GEODE, 0, 0, 1)[0]
        words = (
            "Drag a row of four across the seam of geodes. Each adds to the trunk that runs "
            "through it."
        )
        fetch = (
            "Geodes lie only in the mine. Press {FLOOR_DOWN} on the ground to go down, and take "
            "the drill: {slot}."
        )
        return Lesson(words, "drill", (seam.x, seam.y), None, fetch, is_wide=True, floor=MINE)
    x, y, rotation = drills[["x", "y", "rotation"]][0].tolist()
    edges = edges_of(Building("drill", x, y, MINE, rotation))
    trail = sites.trail(*(edge for edge in edges if edge.role == Role.OUT))
    if (end := trail.loose_end) and end.arm.level == MINE and not trail.arrives:
        words = (
            "Drag from the last drill, and press {FLOOR_UP} on the way. That puts in a shaft, and "
            "the drag goes on above ground, to the vortex."
        )
        fetch = "The drills are at work, but their trunk ends in the rock. Take the trunk: {slot}."
        return Lesson(words, "trunk", middle_of(end.block), VORTEX, fetch, is_wide=True, floor=MINE)
    return delivering(trail, "The geodes are up, and {FLOOR_UP} takes you after them.")


def _from_library(job: str, why: str, words: str, outlet: Edge | None) -> Lesson:
    wanted = design(job, Scale.PORT)
    fetch = f"{why} Press {{LIBRARY}} for the library, and take “{wanted.title}”."
    at = middle_of(outlet.outside) if outlet else None
    return Lesson(words, at=at, fetch=fetch, design=wanted, is_wide=True)


def _inlets(sites: Sites, site: Site) -> list[Edge]:
    """The first is the one whose shapes go straight through."""
    outlets = {(edge.block, edge.arm.side ^ 2) for edge in sites.ports(site, Role.OUT)}
    return sorted(
        sites.ports(site, Role.IN),
        key=lambda edge: (edge.carries == Carries.MAIN, (edge.block, edge.arm.side) not in outlets),
    )


def _fed(sites: Sites, site: Site, supplies: Sequence[Supply]) -> list[bool] | None:
    """Tell which inlets have their supply, or None if the site is at work on something else."""
    inlets = _inlets(sites, site)
    if len(inlets) != len(supplies):
        return None
    fed = []
    for inlet, supply in zip(inlets, supplies, strict=True):
        givers = sites.trail(inlet).sites
        if not all(holds(giver, supply.givers) for giver in givers):
            return None
        fed.append(bool(givers))
    return fed


def _mistake(sites: Sites, site: Site, supplies: Sequence[Supply]) -> Lesson | None:
    """Find an inlet that gets the other inlet's supply."""
    inlets = _inlets(sites, site)
    for inlet, other in zip(inlets, supplies[::-1], strict=False):
        if len(inlets) != len(supplies) or isinstance(other.product, int) != (
            inlet.carries == Carries.MAIN
        ):
            continue
        if any(holds(giver, other.givers) for giver in sites.trail(inlet).sites):
            words = (
                f"This port must not get the {other.name}. Take that trunk back with {{UNDO}}. "
                "While you drag, {VARIANT} passes other ports by."
            )
            return Lesson(words, at=middle_of(inlet.block), is_wide=True)
    return None
