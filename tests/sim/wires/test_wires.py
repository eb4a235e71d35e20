import random

import pytest

from game.campaign.games import new_game, referee_of
from game.catalog.kind import Logic
from game.catalog.kinds import KINDS
from game.catalog.settings import COMPARISONS
from game.shapes.codes import shape_code
from game.shapes.signals import parse_signal, signal_text
from game.sim.simulation import Simulation
from game.sim.snapshot import Stall
from game.world.commands import Build, Remove, Replace, SetGoal
from game.world.diagrams import diagram
from game.world.layout import Building, Layout
from game.world.rig import Rig
from tests.sim.factories import a_minute_of
from tests.sim.geometry import across, plugs_of
from tests.sim.wire_model import respond

SIGNALS = ("", "conflict", "0", "1", "-9999999999", "r", "k", "CrRgSbWy", "----Cu--")
SIGNALS += ("P-Cu----:crSb----", "ckRu----:Wy------:Sc------:Cm------")
LEGEND = {"W": "wire", "+": "wire-cross", "N": "not", "O": "or", "A": "and", "F": "filter"}


def built(*floors, **legend):
    return Simulation.on_rig(diagram(*floors, **{**LEGEND, **legend}), Rig(), threads=1)


def carried(simulation, x, y, terminal=0):
    return signal_text(simulation.nets_at(x, y, 0)[terminal].signal)


def set_to(simulation, x, y, setting):
    building = simulation.world.building_at(x, y, 0)._replace(setting=setting)
    simulation.execute(Build(Layout.of([building]), Replace.ANYTHING))


def test_a_signal_reads_back_as_it_was_written():
    assert [signal_text(parse_signal(text)) for text in SIGNALS] == ["null", *SIGNALS[1:]]


@pytest.mark.parametrize(
    "kind", [k for k in KINDS if Logic.AND <= k.logic <= Logic.VIRTUAL], ids=lambda k: k.name
)
def test_every_gate_answers_every_pair_of_signals_as_the_plain_rules_do(kind):
    settings = COMPARISONS if kind.art == "compare" else [""]
    cases = [(s, a, b) for s in settings for a in SIGNALS for b in SIGNALS]
    buildings, gates = [], []
    for row, (setting, *inputs) in enumerate(cases):
        gate = Building(kind.name, 0, 5 * row, setting=setting)
        reads = [plug for plug in plugs_of(gate) if plug[0] == 0]
        for (_, tile, side), text in zip(reads, inputs, strict=False):
            buildings.append(Building("constant", *across(tile, side), side ^ 2, text))
        gates.append((gate, [text or "null" for text in inputs[: len(reads)]]))
    simulation = Simulation.on_rig(Layout.of([*buildings, *(g for g, _ in gates)]), Rig())
    simulation.advance(1)
    for gate, inputs in gates:
        seen = [signal_text(net.signal) for net in simulation.nets_at(*gate[1:4])]
        assert seen == [*inputs, *respond(kind.art, gate.setting, *inputs)][: len(seen)]


def test_known_answers_of_the_analyzer_and_the_unstacker():
    simulation = built(
        "C> Z> . C> U>", C=("constant", "SrRu----:Wy------"), Z="analyzer", U="virtual-unstacker"
    )
    simulation.advance(1)
    assert [carried(simulation, x, 0, i) for x in (1, 4) for i in (1, 2)] == [
        "Su------", "r", "SrRu----", "Wy------",
    ]  # fmt: skip


def test_a_chain_settles_at_once_and_only_on_a_beat():
    simulation = built("B> " + "N> " * 41 + "W>", B="button")
    simulation.advance(1)
    assert carried(simulation, 42, 0) == "1"
    set_to(simulation, 0, 0, "on")
    simulation.advance(4)
    assert carried(simulation, 42, 0) == "1"
    simulation.advance(1)
    assert carried(simulation, 42, 0) == "0"


def test_a_gate_that_feeds_itself_flips_on_every_beat():
    simulation, seen = built("+> N> +>\n+> W> +>"), ""
    for _ in range(6):
        simulation.advance(5)
        seen += carried(simulation, 1, 1)
    assert seen == "101010"


def test_two_values_conflict_and_a_bridge_keeps_its_nets_apart():
    simulation = built(
        ". Cv . . . Cv\nD> X> . . D> +>", C=("constant", "r"), D=("constant", "4"), X="wire-bridge"
    )
    assert [carried(simulation, 1, 1, 0), carried(simulation, 1, 1, 1)] == ["4", "r"]
    assert carried(simulation, 5, 1) == "conflict"
    assert len(simulation.nets_at(5, 1, 0)[0].buildings) == len(simulation.connected(5, 1, 0)) == 3


@pytest.mark.parametrize("seed", range(5))
def test_a_latch_built_in_any_order_remembers(seed):
    buildings = list(
        diagram(
            """
            Sv .  .
            O> W> +>
            +> .  Wv
            Wv +> +>
            +> A< .
            .  N^ .
            .  R^ .
            """,
            **LEGEND,
            S="button",
            R="button",
        )
    )
    simulation, seen = Simulation.on_rig(Layout.of(()), Rig()), ""
    for building in random.Random(seed).sample(buildings, len(buildings)):
        simulation.execute(Build(Layout.of([building])))
    for x, y, setting in ((0, 0, ""), (0, 0, "on"), (0, 0, ""), (1, 6, "on"), (1, 6, "")):
        set_to(simulation, x, y, setting)
        simulation.advance(30)
        seen += carried(simulation, 1, 1)
    assert seen == "01100"


@pytest.mark.parametrize(
    ("signal", "straight", "aside"),
    [
        ("", 0, 0),
        ("conflict", 0, 0),
        ("0", 0, 120),
        ("r", 0, 120),
        ("-3", 120, 0),
        ("CuCuCuCu", 60, 60),
    ],
)
def test_a_filter_sorts_a_full_belt(signal, straight, aside):
    simulation = built(
        ". Jv . T>\nI> M> > F> L>\n. . . C^", J=("item-source", "RuRuRuRu"), C=("constant", signal)
    )
    report = a_minute_of(simulation)
    assert (sum(report["delivered"].values()), sum(report["trashed"].values())) == (straight, aside)
    assert signal != "CuCuCuCu" or list(report["delivered"]) == [signal]
    assert (simulation.inspect(3, 1, 0).stall == Stall.SHUT) == (not straight + aside)


@pytest.mark.parametrize(
    ("signal", "litres"), [("2", 300), ("r", 300), ("g", 0), ("0", 0), ("", 0), ("CuCuCuCu", 0)]
)
def test_a_wire_shuts_a_pump_until_it_is_taken_away(signal, litres):
    simulation = built(". Cv\nQ> X> E>", C=("constant", signal), E="pipe-entrance")
    assert sum(a_minute_of(simulation)["paint"].values()) == pytest.approx(litres, abs=1)
    assert (simulation.inspect(1, 1, 0).stall == Stall.SHUT) == (not litres)
    simulation.execute(Remove(Layout.of([Building("constant", 1, 0)])))
    assert a_minute_of(simulation)["paint"] == {"r": pytest.approx(300, abs=1)}


def test_a_pump_and_a_tank_make_a_valve_that_holds_a_level():
    simulation = built(
        """
        .  .  .  .
        Q> x> .  G>
        .  W^ +> +>
        .  +> K< .
        .  .  C^ .
        """,
        K=("compare", ">"),
        C=("constant", "40"),
    )
    simulation.advance(60 * 600)
    assert carried(simulation, 3, 2) == "40"


def test_a_channel_is_heard_a_second_later_and_joins_no_clusters():
    simulation = built(
        """
        .  .  Cv .  .  .  .  Cv
        .
        V> .  S> .  .  .  .  R> .  W>
        """,
        C=("constant", "CuCu----"),
        V=("constant", "5"),
        S="channel-sender",
        R="channel-receiver",
    )
    simulation.advance(60)
    assert carried(simulation, 9, 2) == "null"
    simulation.advance(1)
    assert carried(simulation, 9, 2) == "5"
    assert simulation.census() == (2, 2)


def test_a_number_set_in_a_sender_is_its_channel_whatever_is_wired_to_it():
    simulation = built(
        """
        .  .  Cv .  .  .  .  Zv .  .  .  .  Cv
        .
        V> .  S> .  .  .  .  R> .  W> .  .  R> .  W>
        """,
        C=("constant", "1"),
        Z=("constant", "0"),
        V=("constant", "5"),
        S=("channel-sender", "0"),
        R="channel-receiver",
    )
    simulation.advance(61)
    assert (carried(simulation, 9, 2), carried(simulation, 14, 2)) == ("5", "null")


def test_a_goal_receiver_follows_the_goal():
    simulation = built("G> . W>", G="goal-receiver")
    simulation.execute(SetGoal("RuRu----"))
    simulation.advance(60)
    assert carried(simulation, 2, 0) == "null"
    simulation.advance(1)
    assert carried(simulation, 2, 0) == "RuRu----"


def test_goal_receivers_are_told_the_campaigns_goals_as_they_land():
    simulation = new_game(1, threads=1)
    simulation.world.locked[:] = False
    first = referee_of(simulation).standing()
    codes = [shape_code(goal.shape) for goal in (first.current.goal, first.following)]
    assert simulation.goals == (*codes, "")
    simulation.execute(Build(Layout.of([Building("item-source", -4, 0, setting=codes[0])])))
    while referee_of(simulation).standing().current.goal == first.current.goal:
        assert simulation.goals[0] == codes[0]
        simulation.advance(10)
    assert simulation.goals[0] == codes[1]
