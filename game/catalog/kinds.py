"""The whole catalog. A kind's number is its place in `KINDS`, and is never stored in a file."""

from collections.abc import Iterator
from dataclasses import replace

from game.catalog.belts import MACHINES, TRANSPORT
from game.catalog.kind import Kind
from game.catalog.paint import PAINT
from game.catalog.rails import RAILS
from game.catalog.wires import WIRES


def _variants(declared: Kind) -> Iterator[Kind]:
    """Declarations leave out the ending that all shapez 2 ids share, and their mirror images."""
    kind = replace(
        declared, shapez2_id=declared.shapez2_id and f"{declared.shapez2_id}InternalVariant"
    )
    yield kind
    if kind.handed:
        yield kind.mirror_image()


_DECLARED = (*TRANSPORT, *MACHINES, *PAINT, *WIRES, *RAILS)
KINDS = tuple(kind for declared in _DECLARED for kind in _variants(declared))
NUMBER = {kind.name: number for number, kind in enumerate(KINDS)}
NUMBER_OF_SHAPEZ2_ID = {kind.shapez2_id: NUMBER[kind.name] for kind in KINDS if kind.shapez2_id}


def mirror_of(number: int) -> int:
    """The kind's mirror image, or the kind itself where it has none."""
    kind = KINDS[number]
    return NUMBER[kind.art] if kind.mirrored else number + kind.handed
