import base64
import json

import pytest

from game.storage.shapez2.exporting import blueprint_string
from game.storage.shapez2.importing import parse_blueprint
from game.world.layout import Building
from tests.sim.factories import a_minute_of, factory
from tests.storage.shapez2.test_blueprints import entry, packed, platform, sized, string, unplated


def sender(data, **keys):
    encoded = base64.b64encode(data).decode()
    return {"T": "WireGlobalTransmitterSenderInternalVariant", "C": encoded, **keys}


def receiver(data, **keys):
    return entry("goal-receiver", data, **keys)


@pytest.mark.parametrize(
    ("version", "old", "kind", "text"),
    [
        (1082, receiver(b"\1\0\0\0\2"), "channel-receiver", "1"),
        (1102, receiver(b"\0\0\0\0\2"), "channel-receiver", "0"),
        (1102, receiver(b"\1\0\0\0\1"), "goal-receiver", "1"),
        (1095, sender(b"\7\0\0\0"), "channel-sender", "7"),
        (1103, receiver(b"\5\0\0\1"), "channel-receiver", "5"),
        (1103, receiver(b"\1\0\0\2"), "goal-receiver", "1"),
        (1118, receiver(b"\0\0\0\1"), "channel-receiver", "0"),
        (1118, sender(b"\3\0\0\1\4\0\0\0\1\1"), "channel-sender", "3"),
        (1119, receiver(b"\1\0\0\1"), "goal-receiver", "1"),
    ],
)
def test_an_old_sender_or_receiver_means_what_it_meant(version, old, kind, text):
    alone, on_platform = {"version": version}, {"version": version, "type": "Island"}
    for blueprint in (string(old, **alone), string(platform(old), **on_platform)):
        layout, skipped = unplated(blueprint)
        assert (list(layout), skipped) == ([Building(kind, 0, 0, setting=text)], {})
        assert list(parse_blueprint(blueprint_string(layout)).layout) == list(layout)


@pytest.mark.parametrize(
    ("version", "old", "kind"),
    [
        (1095, receiver(b"\1\0"), "goal-receiver"),
        (1095, receiver(b"\2\0\0\0\1"), "goal-receiver"),
        (1105, receiver(b"\0\0\0\3"), "goal-receiver"),
        (1105, sender(b""), "channel-sender"),
    ],
)
def test_old_bytes_that_mean_nothing_are_named(version, old, kind):
    layout, (name,) = parse_blueprint(string(old, version=version))
    assert list(layout) == [Building(kind, 0, 0)]
    assert "now blank" in name


def test_each_platforms_buildings_have_a_version_of_their_own():
    islands = [platform(receiver(b"\1\0\0\1"), X=x) for x in range(3)]
    for island, version in zip(islands, (1105, 1137, None), strict=True):
        island["B"]["BinaryVersion"] = version
    layout, _ = unplated(string(*islands, type="Island"))
    assert [each.kind for each in layout] == ["channel-receiver", "goal-receiver", "goal-receiver"]


def test_a_blueprint_that_names_no_version_is_taken_as_a_new_one():
    document = {"BP": {"Entries": [receiver(b"\1\0\0\2")]}}
    layout, skipped = parse_blueprint(packed(json.dumps(document).encode()))
    assert (list(layout), skipped) == ([Building("goal-receiver", 0, 0, setting="1")], {})


def test_old_foundations_hold_their_buildings():
    old = platform(entry("belt"), T="Layout_Normal_3x2", Y=1)
    layout, skipped = unplated(string(old, type="Island", version=1105))
    assert (list(layout), skipped) == ([Building("belt", 0, 20)], {})


def test_old_channels_work_apart_even_with_no_room_for_a_wire_between_their_towers():
    """Each receiver opens a filter, and only the middle one's channel has a sender."""
    entries = [entry("constant", b"\5", X=-12), sender(b"\1\0\0\0", X=-10)]
    for channel, code in enumerate(("CuCuCuCu", "RuRuRuRu", "SuSuSuSu")):
        y, x = 3 * channel, 3 + 3 * channel
        entries += [
            receiver(bytes([channel, 0, 0, 0, 2]), Y=y),
            *(entry("wire", X=along, Y=y) for along in range(2, x)),
            entry("item-source", b"\1\1" + sized(code), X=x, Y=y - 1, R=1),
            entry("filter", X=x, Y=y, R=1),
            entry("launcher", X=x, Y=y + 1, R=1),
        ]
    layout, skipped = parse_blueprint(string(*entries, version=1095))
    assert (a_minute_of(factory(layout), 5)["delivered"], skipped) == ({"RuRuRuRu": 120}, {})
