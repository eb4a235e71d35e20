"""Finds the nets and circuits that terminals form, and puts circuits in the update graph."""

from typing import NamedTuple

from game.catalog.kind import IS_GATE, Behaviour
from game.catalog.tables import traits_of
from game.kernels import Ints, Record, Records, inlined, inner, kernel
from game.sim.tick.live import CIRCUIT_STEPS, CIRCUITS, TERMINALS, LiveArrays, Wiring
from game.sim.tick.logic import spread, tied_node
from game.sim.tick.order import cluster_of, loosen, merge, new_node
from game.world.connectors import WIRE, connector_beyond
from game.world.grid import Chunks
from game.world.table import append, give_back, take


class WireGrid(NamedTuple):
    chunks: Chunks
    buildings: Records
    terminals: Records


@kernel
def trace(
    work: WireGrid, free_list: Ints, added: Ints, gone: Ints, standing: Ints, found: Ints
) -> None:
    """Give the added buildings terminals. Then list those of each circuit that holds a standing
    building or touched a removed one.

    A circuit's terminals are listed together, and within it a net's. Their `group`, which the
    caller clears, is their net's first terminal; it is negative in a circuit's first terminal.
    Nothing is changed that a circuit which is behind still needs.
    """
    for number in added:
        building = work.buildings[number]
        traits = traits_of(building.kind)
        building.terminal = take(work.terminals, free_list, traits.terminals)
        for index in range(traits.terminals):
            terminal = work.terminals[building.terminal + index]
            terminal.building, terminal.index, terminal.count = number, index, traits.terminals
            terminal.logic, terminal.reads = traits.logic, traits.reads
    for number in standing:
        building = work.buildings[number]
        for index in range(traits_of(building.kind).terminals):
            _flood(work, building.terminal + index, found)
    for number in gone:
        for plug in range(traits_of(work.buildings[number].kind).plugs):
            _flood(work, terminal_beyond(work, work.buildings[number], plug), found)


@kernel
def components(starts: Ints, reads: Ints, component: Ints, spare: Ints) -> None:
    """Tarjan's algorithm: number each vertex's loop, after the loops of all that it reads.

    Vertex `v` reads `reads[starts[v] : starts[v + 1]]`. `component` and the five rows of `spare`
    come in as zeros.
    """
    mark, reach, cursor, path, undecided = spare[0], spare[1], spare[2], spare[3], spare[4]
    depth = top = loops = 0
    for root in range(len(component)):
        entering = -1 if mark[root] else root
        while entering >= 0 or depth:
            if entering >= 0:
                path[depth] = undecided[top] = entering
                depth, top = depth + 1, top + 1
                mark[entering] = reach[entering] = top
                cursor[entering], entering = starts[entering], -1
            vertex = path[depth - 1]
            if cursor[vertex] == starts[vertex + 1]:
                depth -= 1
                while reach[vertex] == mark[vertex] and top >= mark[vertex]:
                    top -= 1
                    component[undecided[top]] = loops + 1
                loops += 1
                continue
            other = reads[cursor[vertex]]
            if not mark[other]:
                entering = other
            else:
                reach[vertex] = min(reach[vertex], reach[vertex if component[other] else other])
                cursor[vertex] += 1


@kernel
def replace(
    live: LiveArrays, wiring: Wiring, old: Ints, new: Records, steps: Ints, nodes: Ints, now: int
) -> None:
    """Free the old circuits and make the new, whose `first` counts along `steps`. Each one's number
    is left in its `next`, and its node is listed."""
    for number in old:
        circuit = wiring.circuits[number]
        loosen(live, circuit.node, True, now)
        give_back(wiring.steps, live.free_lists[CIRCUIT_STEPS], circuit.first, circuit.length)
        give_back(wiring.circuits, live.free_lists[CIRCUITS], number, 1)
    for row in range(len(new)):
        number = take(wiring.circuits, live.free_lists[CIRCUITS], 1)
        wiring.circuits[number] = new[row]
        circuit, new[row].next = wiring.circuits[number], number
        circuit.first = take(wiring.steps, live.free_lists[CIRCUIT_STEPS], circuit.length)
        for index in range(circuit.length):
            wiring.steps[circuit.first + index].terminal = steps[new[row].first + index]
        circuit.node = new_node(live, nodes, Behaviour.CIRCUIT.value, 0, 0)
        live.nodes[circuit.node].circuit = number


@kernel
def tie(live: LiveArrays, wiring: Wiring, circuits: Ints, freed: Ints, now: int) -> None:
    """Merge new circuits with the clusters that they read or steer, and spread their signals.

    `freed` is the first terminal of each removed building.
    """
    for number in freed:
        give_back(
            wiring.terminals, live.free_lists[TERMINALS], number, wiring.terminals[number].count
        )
    for number in circuits:
        circuit = wiring.circuits[number]
        for step in wiring.steps[circuit.first : circuit.first + circuit.length]:
            other = tied_node(live, wiring.terminals[abs(step.terminal)])
            if other:
                merge(live, cluster_of(live, other), cluster_of(live, circuit.node))
        spread(live, wiring, circuit, now)


@inner
def terminal_beyond(work: WireGrid, building: Record, plug: int) -> int:
    """The terminal that a wire connector is linked to, or 0."""
    number, facing = connector_beyond(work.chunks, work.buildings, building, WIRE, plug)
    other = work.buildings[number]
    traits = traits_of(other.kind)
    return int(other.terminal + facing * traits.terminals // traits.plugs) if number else 0


@inner
def _flood(work: WireGrid, start: int, found: Ints) -> None:
    at = found[0]
    _flood_net(work, start, found)
    if at < found[0]:
        work.terminals[start].group = -start
    while at < found[0]:
        at += 1
        terminal = work.terminals[found[at]]
        for index in range(terminal.count if IS_GATE[terminal.logic] else 0):
            _flood_net(work, found[at] - terminal.index + index, found)


@inner
def _flood_net(work: WireGrid, net: int, found: Ints) -> None:
    at = found[0]
    _reach(work, net, net, found)
    while at < found[0]:
        at += 1
        terminal = work.terminals[found[at]]
        building = work.buildings[terminal.building]
        plugs = traits_of(building.kind).plugs // terminal.count
        for plug in range(terminal.index * plugs, (terminal.index + 1) * plugs):
            _reach(work, terminal_beyond(work, building, plug), net, found)
        _reach(work, work.buildings[building.partner].terminal, net, found)


@inlined
def _reach(work: WireGrid, number: int, net: int, found: Ints) -> None:
    terminal = work.terminals[number]
    if number and not terminal.group:
        terminal.group = net
        append(found, number)
