"""A machine that reads the goal, and makes a full belt of any layer of plain forms and gaps.

Each quarter has a *picker*, whose filters let one of five belts through. Two swappers each make a
north half of two quarters, rotators turn those to the east and the west, and a third swapper joins
them. A gap is a shape with nothing in its north half, so no swapper waits for a missing part.
"""

from functools import cache

from game.autoplay.belts import parts
from game.autoplay.belts.lines import supply
from game.autoplay.belts.parts import Gate, Part
from game.autoplay.belts.placing import PORCH, Pull
from game.autoplay.belts.plan import Plan
from game.campaign.recipes import read_recipe
from game.catalog.kind import EAST, NORTH, SOUTH, WEST
from game.shapes.codes import FORMS, parse_shape
from game.world.diagrams import diagram
from game.world.layout import Building, Layout
from game.world.site import Site

_GAP = ["rotate-cw", ["half-destroy", "CuCuCuCu"]]
_NORTH_EAST, _SOUTH_EAST, _SOUTH_WEST, _NORTH_WEST = range(4)
_HALVES = (("rotate-cw", _SOUTH_EAST, _NORTH_EAST), ("rotate-ccw", _NORTH_WEST, _SOUTH_WEST))
"""The turn that each half needs, and the quarters that its swapper's two inlets end up as."""
_TO_NORTH_EAST = (
    ("wire", "wire"),
    ("wire", "virtual-rotator-ccw"),
    ("virtual-rotator-cw", "virtual-rotator-cw"),
    ("wire", "virtual-rotator-cw"),
)


def lay_machine(plan: Plan) -> None:
    """It is laid from the vortex backwards, since each tile after the filters delays an order."""
    last = _swapper(plan, None)
    pickers = []
    for inlet, (turn, *quarters) in zip(last.inlets, _HALVES, strict=True):
        swapper = _swapper(plan, _feeding(plan, parts.starter(turn), inlet).inlets[0])
        for each, quarter in zip(swapper.inlets, quarters, strict=True):
            pickers.append(_feeding(plan, _picker(quarter), each))
    for *forms, _ in (picker.inlets for picker in pickers):
        for form, inlet in zip(FORMS, forms, strict=True):
            plan.link(plan.mine(parse_shape(f"{form}u" * 4), inlet[:2]), inlet)
    gaps = plan.work(_four_ways(), [supply(plan, read_recipe(_GAP, {}), plan.aim)], plan.aim)
    for outlet, picker in zip(gaps, pickers, strict=True):
        plan.link(outlet, picker.inlets[-1])


def _feeding(plan: Plan, part: Part, inlet: Gate | None) -> Part:
    found = plan.place(part, [Pull(part.outlets[0], inlet.ahead(PORCH) if inlet else plan.aim)])
    plan.link(found.outlets[0], inlet)
    return found


def _swapper(plan: Plan, inlet: Gate | None) -> Part:
    layout, inlets, (kept, spare) = parts.starter("swap")
    trash = Layout.of([Building("trash", *spare.ahead(1))])
    return _feeding(plan, Part(layout.joined(trash), inlets, (kept,)), inlet)


@cache
def _picker(quarter: int) -> Part:
    """The analyzer's wire runs south under five belts. With nothing at its side, a filter holds
    its belt back until its gate gives 1."""
    site, rows = Site(has_vortex=False), range(0, 10, 2)
    site.put("goal-receiver", (6, -2), WEST)
    for x, kind in zip((4, 3, 2), (*_TO_NORTH_EAST[quarter], "analyzer"), strict=True):
        site.put(kind, (x, -2), WEST)
    site.put("wire-corner", (1, -2), WEST)
    site.put("wire", (1, -1), SOUTH)
    for row, form in zip(rows, (*FORMS, ""), strict=True):
        site.put("launcher", (0, row))
        site.put("wire", (1, row), SOUTH)
        site.put("catcher", (2, row))
        site.put("filter", (3, row))
        site.put("wire-t", (1, row + 1))
        site.belt((3, row), (5, row))
        if form:
            site.put("wire", (2, row + 1))
            site.put("compare", (3, row + 1), NORTH, text="=")
            site.put("constant", (4, row + 1), WEST, text=f"{form}u------")
        else:
            site.put("not", (2, row + 1))
            site.put("wire-corner", (3, row + 1))
    for feeders in (rows[:3], rows[:1:-1]):
        site.belt(*((5, row) for row in feeders))
    site.leave_open((8, rows[2]))
    site.belt((5, rows[2]), (8, rows[2]))
    return Part(site.layout(), tuple(Gate(0, row, WEST) for row in rows), (Gate(7, rows[2], EAST),))


@cache
def _four_ways() -> Part:
    layout = diagram("s>\nv\nSv\nv\nSv\nv\n>")
    return Part(layout, (Gate(0, 0, WEST),), tuple(Gate(0, y, EAST) for y in range(0, 8, 2)))
