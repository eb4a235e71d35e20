"""Whatever earlier drags left on the ground, a drag that is not refused makes a working line."""

from contextlib import closing

from hypothesis import given, settings
from hypothesis import strategies as st

from game.planning.ground import Ground, lookup_in
from game.planning.pairs import led_through_pairs
from game.planning.refusals import refusal
from game.planning.routing import DragPath
from game.planning.tools import Drag, Tool
from game.sim.simulation import Simulation

cells = st.tuples(st.integers(10, 16), st.integers(10, 16))
stops = st.lists(st.tuples(cells, st.sampled_from([0, 0, 0, 1])), min_size=2, max_size=3)
drags = st.lists(st.tuples(st.sampled_from(["belt", "pipe", "wire"]), stops), max_size=6)


@settings(deadline=None, max_examples=100)
@given(drags)
def test_a_drag_that_is_not_refused_joins_its_two_ends(drags):
    with closing(Simulation.new(0, threads=1)) as simulation:
        for kind, (first, *later) in drags:
            drag = Drag.at(*first)
            for stop in later:
                drag = drag.anchored().to(*stop)
            carries = Tool(kind).line.carries
            ground = Ground(lookup_in(simulation.world), carries)
            legs = led_through_pairs(ground, drag.legs).legs
            steps = DragPath(legs).steps(ground) if legs else []
            build = Tool(kind).command(drag, simulation.world)
            verdicts = simulation.world.judge(build)
            is_refused = refusal(build, verdicts, simulation.world)
            if is_refused or len({step.inlet.tile for step in steps}) < max(len(steps), 2):
                continue
            simulation.execute(build)
            last = simulation.world.building_at(*steps[-1].inlet.tile)
            assert last in set(simulation.connected(*steps[0].outlet.tile))
            if kind == "wire":  # a bridge is connected to a wire that it keeps apart
                nets = simulation.nets_at(*steps[0].outlet.tile)
                assert any(last in set(net.buildings) for net in nets)
