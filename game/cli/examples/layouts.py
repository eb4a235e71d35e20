"""The layouts of the example factories, which all stand on one map."""

from game.catalog.kind import EAST, NORTH, SOUTH, WEST
from game.catalog.schedule import Schedule, Stop
from game.cli.examples.parts import bank, label, mine, mixers, wells
from game.world.diagrams import diagram
from game.world.layout import Layout
from game.world.site import Site, Spot

SEED = 174
"""Circles lie west of the vortex, then red paint; squares east, green north and blue south."""

_HALVES = """
    .  .  .  >  R> >  >  v
    E> >  C> >  >  >  >  mv
    .  .  .  >  R> >  >  mv
    E> >  C> >  >  >  >  mv
"""
# Swapping halves, turning both and swapping again gives each circle two quarters of each colour.
_CHEQUERS = """
    f> >  >  .  >  R> >  .  >  R>
    F> >  >  W> >  R> >  W> >  >
    .
    .
    f> >  >  .  >  R> >  .  >  >
    F> >  >  W> >  R> >  W> >  R>
"""


def first_steps() -> Layout:
    site = Site()
    site.belt(mine(site, (-15, 3), EAST, NORTH), (-13, -1), (-3, -1))
    squares = mine(site, (15, -1), WEST, NORTH)
    site.belt(squares, (13, -9), (10, -9))
    bank(site, "half-destroyer", (10, 9, 8), -9, -5)
    site.belt((8, -5), (5, -5))
    bank(site, "rotator-cw", (5, 4), -5, -9)
    site.belt((4, -9), (0, -9), (0, -3))
    label(site, "4 extractors fill a belt", -15, -3)
    label(site, "Belts feed the vortex", -8, -3)
    label(site, "Splitters share work", 10, -11)
    label(site, "Mergers gather shapes", 8, -3)
    label(site, "Rotators turn halves", 3, -11)
    return site.layout()


def on_two_floors() -> Layout:
    site = Site()
    site.add(diagram(_HALVES, R="rotator-180"), (-16, -2))
    site.put("lift-up-1-forward", (-7, -1), NORTH)
    site.belt((-9, 1), (-9, 3), (-7, 3), (-7, -1))
    site.belt((-7, -1), (-7, -11), (-3, -11), floor=1)
    bank(site, "stacker", range(-3, 3), -11, -7, floors=2)
    site.belt((2, -7), (6, -7), (6, 0), (2, 0))
    squares = mine(site, (13, 2), WEST, NORTH)
    site.belt(squares, (11, -5), (-5, -5), (-5, -11), (-3, -11))
    label(site, "Cut, and turn one half", -13, -4)
    label(site, "Q and E change floor", -8, 5)
    label(site, "Halves go on top", -11, -9, floor=1)
    label(site, "Stackers span 2 floors", 0, -13, floor=1)
    label(site, "Launchers throw across", 10, -7)
    return site.layout()


def paint_and_mixing() -> Layout:
    site = Site()
    site.pipe(wells(site, (-37, -11), NORTH, 6), (-37, -16), (-27, -16))
    site.pipe(wells(site, (-22, -42), SOUTH, 6), (-22, -18), (-32, -18))
    mixers(site, (-32, -30, -28), -14, to=-25)
    site.put("tank", (-24, -11))
    site.put("pump", (-23, -12))
    site.pipe((-23, -12), (-9, -12))
    site.belt(mine(site, (-21, 1), NORTH, EAST), (-18, -14), (-14, -14))
    bank(site, "painter", range(-14, -6, 2), -14, -8, main=-12)
    site.belt((-8, -8), (0, -8), (0, -3))
    label(site, "Wells stand on paint", -39, -9)
    label(site, "Red and green: yellow", -30, -9)
    label(site, "A tank holds a reserve", -23, -14)
    label(site, "Painters share a pipe", -11, -16)
    return site.layout()


def showcase() -> Layout:
    site = Site()
    _chequered_circles(site)
    _showcase_paint(site)
    site.belt(mine(site, (13, 2), WEST, NORTH), (11, -24), (-10, -24), (-10, -21))
    bank(site, "painter", range(-10, -18, -2), -21, -15, main=-19)
    site.belt((-16, -15), (-18, -15), (-18, -11), (-15, -11))
    site.put("lift-up-1-forward", (-16, -6), NORTH)
    site.belt((-18, -5), (-18, -4), (-16, -4), (-16, -6))
    site.belt((-16, -6), (-16, -11), (-15, -11), floor=1)
    bank(site, "stacker", range(-15, -9), -11, -7, floors=2)
    site.belt((-10, -7), (-8, -7))
    bank(site, "pin-pusher", range(-8, -5), -7, -11)
    site.belt((-6, -11), (-5, -11), (-5, -12), (-3, -12))
    bank(site, "crystal-generator", range(-3, 9, 2), -12, -6, main=-10)
    site.belt((7, -6), (8, -6), (8, -1), (2, -1))
    site.add(diagram(_HALVES, R="rotator-180"), (-16, -3))
    site.belt((-9, 0), (-9, 1), (-7, 1), (-7, -1), (-3, -1))
    for words, x, y in (
        ("Paint and swap", -22, -3),
        ("Stack", -13, -13),
        ("Mix paint", -7, -16),
        ("Cut and turn", -12, -4),
        ("Lift on pins", -7, -5),
        ("Grow crystals", 5, -4),
    ):
        label(site, words, x, y)
    return site.layout()


def railway() -> Layout:
    site = Site()
    site.put("unloader", (-1, -5), SOUTH, text="Vortex")
    site.put("unloader", (-16, -18), SOUTH, text="Paint shop")
    site.put("paint-unloader", (-21, -18), SOUTH, text="Red tank")
    site.put("pump", (-20, -16), SOUTH)
    site.pipe((-20, -16), (-20, -12), (-9, -12))
    site.belt((-16, -17), (-16, -14), (-14, -14))
    bank(site, "painter", range(-14, -6, 2), -14, -8, main=-12)
    site.belt((-8, -8), (-8, -1), (-3, -1))

    _railhead(site, (2156, -28), "Jewel mine", belts=4)
    _railhead(site, (2274, -28), "Star mine", belts=2)
    site.put("paint-loader", (2181, 31), text="Red wells")
    site.pipe(wells(site, (2177, 44), NORTH, 8), (2177, 31), (2180, 31))
    for x, wagons, start, end in (
        (-9, 4, "Red wells", "Red tank"),
        (-6, 3, "Star mine", "Paint shop"),
        (-3, 5, "Jewel mine", "Vortex"),
        (0, 5, "Jewel mine", "Vortex"),
    ):
        schedule = Schedule(wagons, (Stop(start, "full"), Stop(end, "empty")))
        site.put("depot", (x, -18), text=schedule.text)
    site.rail((-26, -18), (2120, -18), (2120, -28), (2280, -28))
    site.rail((5, -18), (5, -5), (-6, -5))
    site.rail((2181, -28), (2181, 34))
    label(site, "Click a depot, and ride", -3, -16)
    label(site, "Paint from 2,200 tiles", -19, -10)
    label(site, "Stars to be painted", -11, -16)
    label(site, "A station at the vortex", 0, -7)
    return site.layout()


def _railhead(site: Site, spot: Spot, name: str, belts: int) -> None:
    """A loading station on a track that runs east, with pairs of mines to its north."""
    x, y = spot
    site.put("loader", spot, SOUTH, text=name)
    for out in range(belts // 2):
        for inlet, away, facing in ((x - out, -1, EAST), (x + 1 + out, 1, WEST)):
            mouth = mine(site, (inlet + away * (2 + 3 * out), y - 13), facing, SOUTH)
            bend = [(mouth[0], y - 4), (inlet, y - 4)] if out else []
            site.belt(mouth, *bend, (inlet, y - 1))


def _chequered_circles(site: Site) -> None:
    site.add(diagram(_CHEQUERS), (-28, -10))
    site.belt(mine(site, (-18, 1), NORTH, WEST), (-30, -1), (-30, -10))
    site.belt((-18, -10), (-18, -5))
    for y in (-10, -9, -6, -5):
        site.belt((-30, y), (-28, y))
        site.belt((-19, y), (-18, y))


def _showcase_paint(site: Site) -> None:
    site.pipe(wells(site, (-37, -9), NORTH, 6), (-37, -20), (-22, -20))
    site.pipe((-37, -9), (-37, -4), (-28, -4))
    site.put("tank", (-37, 2))
    site.put("pump", (-36, 1))
    site.pipe(wells(site, (-39, 27), NORTH, 10), (-39, 2), (-38, 2))
    site.pipe((-36, 1), (-33, 1), (-33, -13), (-20, -13), (-20, -19), (5, -19))
    site.pipe(wells(site, (-22, -43), SOUTH, 8), (-22, -27), (-22, -22), (-25, -22))
    site.pipe((-22, -27), (4, -27), (4, -21), (-4, -21))

    mixers(site, (-23, -25), -18, to=-32)
    site.pipe((-32, -15), (-32, -8), (-28, -8))
    site.pipe((-37, -12), (-35, -12), (-35, -11), (-28, -11))
    site.put("tank", (7, -14))
    mixers(site, range(-4, 6, 2), -17, to=6)
    site.pipe((7, -15), (9, -15), (9, -10), (-4, -10))
