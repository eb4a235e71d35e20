"""What is foreseen before anything flows is what comes."""

import pytest

from game.catalog.kind import Behaviour, Carries
from game.catalog.kinds import kinds_in_use
from game.catalog.schedule import Schedule, Stop
from game.planning.ground import ports_of
from game.shapes.codes import shape_code
from game.sim.query.ahead import foresight
from game.sim.query.ahead.foresight import Prospect
from game.sim.simulation import Simulation
from game.storage.shapez2.importing import read_blueprint
from game.world.area import Area
from game.world.blocks import in_block, port
from game.world.commands import Build, Remove
from game.world.diagrams import diagram
from game.world.layout import Building, Layout
from game.world.rig import rig_for
from tests.sim.factories import a_minute_of, factory
from tests.sim.geometry import across
from tests.sim.query.test_trunk_diagnosis import Y, in_game, pouring
from tests.sim.trunks.test_trunks import beside, giving, straight

FEEDS = ("CuRuSuWu", "RuRu----", "SrSg--Cb", "WuWuWuWu:Cr------")


def codes(prospect):
    return {*map(shape_code, prospect.shapes), *prospect.colours}


def at(game, building):
    return codes(game.foresight.at(*building[1:4]))


def built(text, **legend):
    return in_game(*diagram(text, **legend).moved(10, 10), seconds=0)


def at_ends(simulation):
    area = simulation.world.layout().area().grown(2)
    found = (simulation.foresight.ends_in(area, floor) for floor in range(3))
    return {code for ends in found for _, prospect in ends for code in codes(prospect)}


@pytest.mark.parametrize(
    "kind",
    [k.name for k in kinds_in_use() if k.behaviour in (Behaviour.MACHINE, Behaviour.MIXER)],
)
def test_each_machine_gives_what_is_foreseen(kind):
    layout = Layout.of([Building(kind, 0, 0)])
    simulation = Simulation.on_rig(layout, rig_for(layout, FEEDS, ("r", "g", "b", "y")), threads=1)
    foreseen = at_ends(simulation)
    assert foreseen == codes(simulation.foresight.at(0, 0, 0))
    minute = a_minute_of(simulation, 20)
    assert foreseen == {*minute["delivered"], *minute["paint"]} != set()


@pytest.mark.long
def test_real_blueprints_deliver_only_what_is_foreseen(shapez2):
    exact = 0
    for path in sorted((shapez2 / "blueprints").glob("*.spz2bp")):
        layout = read_blueprint(path).layout
        if not 0 < len(layout) < 8000:
            continue
        simulation = factory(layout, feeds=FEEDS)
        outputs = [b for b in layout if b.kind in ("launcher", "pipe-entrance")] or list(layout)
        found = [simulation.foresight.at(*building[1:4]) for building in outputs]
        foreseen = set().union(*map(codes, found))
        minute = a_minute_of(simulation, 120)
        came = {*minute["delivered"], *minute["paint"]}
        if simulation.world.rig.takes_open_outlets or simulation.world.rig.drains_unused_segments:
            foreseen |= at_ends(simulation)
        assert came <= foreseen or any(each.has_more for each in found), path.name
        exact += bool(came) and came == at_ends(simulation)
    assert exact >= 50


def test_an_answer_follows_each_edit():
    game = built("I> > > >", I=("item-source", "CuRu----"))
    end = Building("belt", 13, 10)
    assert at(game, end) == {"CuRu----"}
    game.execute(Remove(Layout.of([Building("belt", 11, 10)])))
    assert game.foresight.at(13, 10, 0) == Prospect()
    game.execute(Build(Layout.of([Building("rotator-cw", 11, 10)])))
    assert at(game, end) == {"--CuRu--"}


def test_a_loop_gives_all_that_going_round_it_makes():
    loop = [Building("merger-mirrored", 11, 10), Building("rotator-cw", 12, 10)]
    loop += [Building("splitter-mirrored", 13, 10), Building("belt", 12, 11, 0, 2)]
    loop += [Building("corner-mirrored", x, 11, 0, r) for x, r in ((13, 1), (11, 2))]
    source, end = Building("item-source", 10, 10, 0, 0, "Cu------"), Building("belt", 14, 10)
    assert at(in_game(*loop, end, seconds=0), end) == set()
    turns = {"Cu------", "--Cu----", "----Cu--", "------Cu"}
    assert at(in_game(*loop, source, end, seconds=0), end) == turns
    ring = [
        Building("corner-mirrored", 10 + x, 10 + y, 0, r)
        for r, (x, y) in enumerate([(1, 0), (1, 1), (0, 1), (0, 0)])
    ]
    assert at(in_game(*ring, seconds=0), ring[0]) == set()


def mixture(count):
    codes = [f"{form}{colour}------" for form in "CRSW" for colour in "rgb"][:count]
    sources = [Building("item-source", 10 + n, 11, 0, 3, code) for n, code in enumerate(codes)]
    return [*sources, *(Building("merger-mirrored", 10 + n, 10) for n in range(count))], codes


def test_too_many_shapes_are_said_to_be_more():
    for count in (8, 9):
        buildings, given = mixture(count)
        found = in_game(*buildings, seconds=0).foresight.at(*buildings[-1][1:4])
        assert len(found.shapes) == 8 and codes(found) <= set(given)
        assert found.has_more == (count > 8)


@pytest.mark.parametrize(
    ("wire", "straight_on", "is_wired"),
    [
        ([], set(), False),
        ([("constant", "Cr------")], {"Cr------"}, False),
        ([("constant", "1")], {"Cr------", "Cg------"}, False),
        ([("constant", "0")], set(), False),
        ([("not", "")], {"Cr------", "Cg------"}, True),
    ],
)
def test_a_filter_is_foreseen_where_a_constant_sets_it(wire, straight_on, is_wired):
    buildings, given = mixture(2)
    gate, end = Building("filter", 12, 10), Building("belt", 13, 10)
    (plug,) = ports_of(gate, Carries.SIGNAL)
    x, y = across(plug.tile, plug.side, 1)[:2]
    wires = [Building(kind, x, y, 0, plug.side ^ 2, setting) for kind, setting in wire]
    game = in_game(*buildings, gate, end, *wires, seconds=0)
    found = game.foresight.at(*end[1:4])
    assert (codes(found), found.is_wired) == (straight_on, is_wired)
    assert at(game, gate) == (set(given) if wire else set())


def test_each_lane_of_a_trunk_keeps_its_own_shape():
    sources = giving(0, Y)
    sources[17] = sources[17]._replace(setting="RrRr----")
    pieces = [in_block("trunk-merger", 1, Y), in_block("trunk-corner-mirrored", 2, Y)]
    catchers = port("catcher", 2, Y + 1, 1)
    game = in_game(*sources, *pieces, *catchers, seconds=0)
    assert at(game, pieces[1]) == {"CuCuCuCu", "RrRr----"}
    assert [at(game, each) for each in catchers] == [{source.setting} for source in sources[12:]]


def test_paint_is_foreseen_through_a_main():
    exits = beside(port("pipe-exit", 3, Y, 0), "pipe", 1)
    game = in_game(*pouring(0, Y), *straight((1, 2), Y, "main"), *exits, seconds=0)
    assert at(game, exits[-1]) == at(game, in_block("main", 2, Y)) == {"g"}


def test_a_train_brings_what_it_loaded_since_it_was_last_emptied():
    def stations(y, load, unload, kind, sources):
        return [
            *sources,
            in_block(kind, 1, y),
            in_block(f"{kind}-loader", 2, y)._replace(setting=load),
            in_block(f"{kind}-unloader", 4, y)._replace(setting=unload),
            in_block(kind, 5, y),
        ]

    first = stations(2, "A", "X", "trunk", giving(0, 2))
    second = stations(4, "B", "Y", "trunk", giving(0, 4, code="RuRuRuRu"))
    wet = stations(6, "P", "Q", "main", pouring(0, 6))
    game = in_game(*first, *second, *wet, seconds=0)
    assert at(game, first[-1]) == set()
    for x, (until, at_y) in enumerate([("empty", {"RuRuRuRu"}), (5, {"RuRuRuRu", "CuCuCuCu"})]):
        stops = tuple(Stop(name, until if name == "X" else "full") for name in "APXBQY")
        game.execute(
            Build(Layout.of([Building("depot", -9 - x, 9, 0, 1, Schedule(2, stops).text)]))
        )
        assert [at(game, line[-1]) for line in (first, second, wet)] == [{"CuCuCuCu"}, at_y, {"g"}]


def test_open_ends_are_one_for_a_port_and_none_where_something_takes_or_is_in_the_way():
    lines = diagram("I> > >\nI> > T>\nI> > <\n.  > >\nI> L>").moved(10, 10)
    throwing = diagram("I> L>").moved(-7, 0)
    game = in_game(*lines, *throwing, *giving(0, Y), *giving(2, Y), in_block("trunk", 3, Y))
    area = Area(-20, -20, 100, 100)
    found = {end[:4] for end, _ in game.foresight.ends_in(area, 0)}
    wide = {(20, 70, 0, True), (80, 70, 0, True)}
    assert found == {(13, 10.5, 0, False), (12, 14.5, 0, False), *wide}
    assert {end[:4] for end, _ in game.foresight.ends_in(area, None)} == wide


def test_the_work_goes_on_in_slices_and_is_bounded(monkeypatch):
    line = [Building("rotator-cw", 11 + x, 10) for x in range(4001)]
    game = in_game(Building("item-source", 10, 10, 0, 0, "Cu------"), *line, seconds=0)
    answers = [game.foresight.at(*line[-1][1:4], steps=1000) for _ in range(100)]
    assert answers[10] is None and codes(answers[-1]) == {"--Cu----"}
    assert game.foresight.at(*line[-1][1:4], steps=2) == answers[-1]
    monkeypatch.setattr(foresight, "MOST_STREAMS", 4096)
    game.execute(Build(Layout.of([Building("belt", 10, 20)])))
    assert game.foresight.at(*line[-1][1:4]) == Prospect(has_more=True)
