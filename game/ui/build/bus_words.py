"""Names the bus that is in hand, for the key guide and beside the ghost."""

from game.planning.buses import SINGLE
from game.ui.build.builder import Builder


def bus_words(builder: Builder) -> str:
    """A single line needs no words."""
    tool, bus = builder.tool, builder.bus
    if not tool or not bus:
        return ""
    if builder.ends_taken:
        return f"All {builder.ends_taken} {tool.kind}s"
    lanes = f"{bus.lanes} {tool.kind}{'s' * (bus.lanes > 1)}"
    return "" if bus == SINGLE else lanes if bus.floors == 1 else f"{lanes} × {bus.floors} floors"
