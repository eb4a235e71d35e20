"""Wire buildings in the window: their editors, and what pointing at them tells."""

import pytest

from game.campaign import games
from game.campaign.reading import campaign
from game.catalog.kind import EAST, SOUTH, WEST
from game.shapes.codes import shape_code
from game.shapes.signals import parse_signal, signal_text
from game.ui.factory.opening import Opening
from game.ui.inspect import wire_tags
from game.ui.menu import play
from game.world.commands import Build
from game.world.diagrams import diagram
from game.world.layout import Building, Layout

HERE, NEXT = (8, -6), (9, -6)
GATES = diagram(
    """
    .  .  Av .  .
    B> ~> X> ~> ~>
    .  .  ~v .  .
    .  .  N> D> .
    .  .  C^ .  .
    """,
    A=("constant", "r"),
    B=("constant", "7"),
    C=("constant", "SuSuSuSu"),
    D="display",
    N="and",
    X="wire-bridge",
    **{"~": "wire"},
).moved(5, -8)


def setting(player, cell=HERE):
    return player.buildings()[*cell, 0].setting


def carried(player, cell=NEXT, ticks=5):
    def read(simulation):
        simulation.advance(ticks)
        return signal_text(simulation.nets_at(*cell, 0)[0].signal)

    return player.ask(read)


def wired(player, kind, text=""):
    return player.start(Building(kind, *HERE, setting=text), Building("wire", *NEXT))


def test_a_click_switches_a_button_and_undo_switches_it_back(player):
    wired(player, "button")
    for expected in ("1", "0", "1"):
        player.drag(HERE)
        assert (carried(player), player.app.dialog) == (expected, None)
    player.chord("Z")
    assert carried(player) == "0"


@pytest.mark.parametrize(("keys", "asks"), [("2", True), ("22", False), ("6", False), ("9", False)])
def test_only_a_constant_asks_for_its_setting_as_it_is_built(player, keys, asks):
    player.start().press("Z", *keys)
    player.drag(HERE)
    assert len(player.buildings()) == 1
    assert bool(player.app.dialog) == asks


@pytest.mark.parametrize("text", ["-12", "y", "CrCr----:Sb------", "null"])
def test_a_constant_takes_what_is_typed(player, text):
    wired(player, "constant", "5").drag(HERE)
    player.type(f" {text} ")
    assert (carried(player), player.app.dialog) == (text, None)


@pytest.mark.parametrize(("spot", "text"), [("Cyan", "c"), ("100", "100"), ("Null", "null")])
def test_a_constant_takes_what_is_clicked(player, spot, text):
    wired(player, "constant", "5").drag(HERE)
    player.choose(spot)
    assert (carried(player), player.app.dialog) == (text, None)


@pytest.mark.parametrize("text", ["1.5", "12345678901", "q", "CuCu", "<b>"])
def test_a_constant_refuses_what_is_no_signal_and_keeps_its_own(player, text):
    wired(player, "constant", "5").drag(HERE)
    player.type(text)
    assert "is not a whole number of up to ten digits" in player.app.dialog.problem
    player.press("ESCAPE")
    assert setting(player) == "5"


def test_a_comparison_is_chosen_by_a_click_or_a_digit(player):
    a, b = Building("constant", 8, -7, 0, 1, "3"), Building("constant", 8, -5, 0, 3, "5")
    player.start(Building("compare", *HERE), Building("wire", *NEXT), a, b).drag(HERE)
    player.choose("Less")
    assert (setting(player), carried(player)) == ("<", "1")
    player.drag(HERE)
    player.press("2")
    assert (setting(player), carried(player), player.screen.builder.tool) == (">=", "0", None)


def test_without_goals_a_goal_receiver_lets_the_player_set_one(player):
    player.start(Building("goal-receiver", 7, -6), Building("wire", *NEXT)).drag(HERE)
    player.frames()
    player.type("Cu--RuSu")
    assert player.screen.notice.shows().text.startswith("Goal set")
    assert carried(player, ticks=100) == "Cu--RuSu"


def test_in_the_campaign_a_goal_receiver_offers_the_goals(player):
    simulation = games.new_game(7, sandbox=False, threads=1)
    simulation.world.locked[:] = False
    simulation.execute(
        Build(Layout.of([Building("goal-receiver", 7, -6), Building("wire", *NEXT)]))
    )
    play(player.app, Opening(simulation, "Factory"))
    player.frames()
    player.drag(HERE)
    player.frames()
    player.choose("Next goal")
    assert setting(player, (7, -6)) == "1"
    assert carried(player) == shape_code(campaign().milestones[1].shape)


@pytest.mark.parametrize(
    ("kind", "old", "new"), [("label", "Old", "New"), ("item-source", "CuCuCuCu", "SuSuSuSu")]
)
def test_a_label_and_an_item_source_are_edited_with_one_click(player, kind, old, new):
    player.start(Building(kind, *HERE, setting=old)).drag(HERE)
    player.type(new)
    assert setting(player) == new


def test_a_paint_source_is_edited_with_one_click(player):
    player.start(Building("paint-source", *HERE, setting="r")).drag(HERE)
    player.choose("blue")
    assert setting(player) == "b"


def pointed_at(player, cell):
    carried(player, cell)
    player.hover(cell)
    card = player.screen.inspector.card
    player.until(card.shows)
    return {name: signal_text(signal) for name, signal in card.shows().signals}


def test_pointing_at_a_wire_outlines_its_net_and_gives_its_signal(player):
    assert pointed_at(player.start(*GATES), (9, -7)) == {"Carries": "7"}
    ((here, _),) = player.screen.probe.reading.nets
    assert (*here[:, :2].min(0), *here[:, 2:].max(0)) == (5, -7, 10, -6)


@pytest.mark.parametrize(
    ("cell", "signals"),
    [
        ((7, -7), {"Across": "7", "Up and down": "r"}),
        ((7, -5), {"Input 1": "r", "Input 2": "SuSuSuSu", "Output": "1"}),
    ],
)
def test_pointing_at_a_bridge_or_a_gate_gives_each_of_its_signals(player, cell, signals):
    assert pointed_at(player.start(*GATES), cell) == signals


def test_a_tank_with_no_wire_is_not_said_to_give_null(player):
    assert pointed_at(player.start(Building("tank", *HERE)), HERE) == {}


@pytest.mark.parametrize(
    ("kind", "constants", "headline"),
    [
        ("channel-sender", [], "No channel"),
        ("channel-receiver", [(8, -8, 0, SOUTH, "null")], "No channel"),
        ("channel-receiver", [(8, -8, 0, SOUTH, "0")], ""),
        ("filter", [], "No wire"),
        ("wire", [(7, -6, 0, EAST, "1"), (9, -6, 0, WEST, "2")], "Conflict"),
    ],
)
def test_a_card_says_what_is_wrong_with_the_wiring(player, kind, constants, headline):
    player.start(Building(kind, *HERE), *(Building("constant", *each) for each in constants))
    pointed_at(player, HERE)
    assert player.screen.inspector.card.shows().headline == headline


def test_a_card_names_a_channel_that_is_set_and_asks_for_no_wire(player):
    pointed_at(player.start(Building("channel-sender", *HERE, setting="3")), HERE)
    facts = player.screen.inspector.card.shows()
    assert (facts.name, facts.headline) == ("Channel sender: channel 3", "")


def test_a_card_names_a_comparison(player):
    pointed_at(player.start(Building("compare", *HERE, setting=">=")), HERE)
    assert player.screen.inspector.card.shows().name == "Compare: at least"


def test_the_shape_on_a_wire_can_be_viewed(player):
    pointed_at(player.start(*GATES), (7, -4))
    player.press("I")
    assert player.app.dialog.shape == parse_signal("SuSuSuSu")


@pytest.mark.parametrize(
    ("key", "words"), [("4", {"matches", "rest", "wanted"}), ("1", {"value", "condition"})]
)
def test_connectors_are_named_on_a_ghost_and_under_a_held_wire(player, monkeypatch, key, words):
    tags, tag = [], wire_tags._tag
    monkeypatch.setattr(wire_tags, "_tag", lambda *args: tags.append(args[1]) or tag(*args))
    player.start(Building("if", *HERE)).press("Z", key)
    player.hover(HERE)
    assert set(tags) == words
