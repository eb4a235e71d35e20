"""The order in which autoplay takes the goals, and what it changes for each."""

from collections.abc import Mapping
from typing import NamedTuple


class Move(NamedTuple):
    """Its parts happen in this order."""

    goal: str
    retire: tuple[str, ...] = ()
    """These lines give up their intakes, once they have earned their orders' points."""
    study: tuple[str, ...] = ()
    ports: int = 1
    """Of the goal's own line. The four that the last goal needs are built at its size at once."""
    also: Mapping[str, int] = {}
    """The ports of lines for side goals, and of those that are only there for points."""

    @property
    def lines(self) -> dict[str, int]:
        return {**self.also, self.goal: self.ports}


ITINERARY = (
    Move("highways", study=("trunks",)),
    Move("tiles", study=("mains",)),
    Move("sorting", also={"speed-150": 1}),
    Move("valves", retire=("speed-150", "sorting"), also={"speed-180": 1}),
    Move("quarters", retire=("speed-180",), study=("intakes-2",)),
    Move("white", retire=("quarters",)),
    Move("pins"),
    Move("black", retire=("white",)),
    Move("overhangs"),
    Move("railway"),
    Move("freight", retire=("railway",)),
    Move("descent", retire=("highways", "tiles"), study=("mine",), ports=2),
    Move("crystals", study=("intakes-4",), also={"circles": 4, "squares": 4}),
    Move("shattering", retire=("circles", "squares"), also={"launchers": 4, "floors": 3}),
    Move("crystal-pins", retire=("launchers", "floors"), ports=2),
    Move("lanterns", study=("heavy-drills", "fast-trains"), ports=4),
    Move("crown", study=("intakes-8",), ports=4),
    Move("sceptre", ports=4),
    Move("orb", ports=4),
    Move("wheel", ports=4),
)
