"""Checks the structures that edits repair against what they stand for."""

from collections import Counter

from game.sim.tick.live import SEATS


def lanes_by_place(simulation):
    """Each lane that links anything: the place of its end, to its length and capacity."""
    tables, buildings = simulation.tables, simulation.world.buildings.rows
    found = {}
    for number, piece in enumerate(tables.pieces.rows[: tables.pieces.used]):
        lane, building = tables.lanes.rows[piece["lane"]], buildings[piece["building"]]
        if piece["building"] and lane["length"] > 1 and piece["offset"] == 0:
            place = (*building[["x", "y", "floor"]].tolist(), number - building["piece"])
            found[place] = int(lane["length"]), int(lane["capacity"])
    return found


def check_order(simulation):
    """Every node has one seat, and runs after its consumers unless they share a loop."""
    tables = simulation.tables
    nodes, blocks, seats = tables.nodes.rows, tables.blocks.rows, {}
    for number, cluster in enumerate(tables.clusters.rows[: tables.clusters.used]):
        block, previous, size = cluster["first"], 0, 0
        while block:
            row = blocks[block]
            assert (row["cluster"], row["previous"]) == (number, previous)
            assert not previous or row["label"] >= blocks[previous]["label"] + SEATS
            assert row["count"] == (row["node"] > 0).sum() > 0
            for index, node in enumerate(row["node"].tolist()):
                if node:
                    assert nodes[node]["seat"] == block * SEATS + index
                    seats[node], size = (number, size), size + 1
            block, previous = row["next"], block
        assert (cluster["last"], cluster["size"]) == (previous, size)
        assert not cluster["listed"] and not cluster["bound"]
    assert len(seats) == (nodes["behaviour"] > 0).sum()
    for name in ("mark", "reach", "queued"):
        assert not nodes[name].any()
    for lane in tables.lanes.rows[: tables.lanes.used]:
        if lane["producer"] and lane["consumer"]:
            upstream, downstream = seats[lane["producer"]], seats[lane["consumer"]]
            assert upstream[0] == downstream[0]
            assert lane["capacity"] > lane["length"] or downstream < upstream
    for loop in set(nodes["loop"].tolist()) - {0}:
        places = sorted(seats[node] for node in (nodes["loop"] == loop).nonzero()[0].tolist())
        assert places[0] == seats[loop] and places[-1] == (
            places[0][0],
            places[0][1] + len(places) - 1,
        )
    _check_circuits(tables, seats)
    for joint in tables.joints.rows[: tables.joints.used]:
        assert not joint["group"]
        if joint["tap"]:
            run = tables.joints.rows[tables.joints.rows["building"] == joint["building"]]
            tied = {*tables.segments.rows["node"][run["segment"]], joint["node"]} - {0}
            assert len({seats[node][0] for node in tied}) == 1


def _check_circuits(tables, seats):
    """Each is counted by its cluster, and shares that with all that it reads or steers."""
    circuits, clusters = tables.circuits.rows["node"], tables.clusters.rows["circuits"]
    counted = Counter(seats[node][0] for node in circuits[circuits > 0])
    assert counted == +Counter(dict(enumerate(clusters.tolist())))
    assert tables.blocks.rows["circuits"].sum() == counted.total()
    terminals = tables.terminals.rows
    assert not terminals["group"].any()
    for terminal in terminals[terminals["circuit"] > 0]:
        lane = tables.lanes.rows[terminal["lane"]]
        segment = tables.segments.rows[tables.joints.rows["segment"][terminal["joint"]]]
        tied = terminal["node"], lane["producer"], lane["consumer"], segment["node"]
        assert len({seats[node][0] for node in (circuits[terminal["circuit"]], *tied) if node}) == 1
