import pytest

from game.catalog.kind import Carries, Role
from game.planning.starter.design import Scale
from game.planning.starter.designs import design
from game.sim.measure.edge_flows import measure_edges
from game.world.rig import Rig


@pytest.mark.parametrize("speed", [120, 150, 180])
@pytest.mark.parametrize("scale", [Scale.PORT, Scale.TRUNK])
def test_each_port_of_a_painter_is_measured(scale, speed):
    flows = measure_edges(design("paint", scale).layout, Rig(), speed)
    full = scale.value * speed
    assert {(edge.carries, edge.role): rate for edge, rate in flows.rates.items()} == {
        (Carries.TRUNK, Role.IN): full,
        (Carries.MAIN, Role.IN): 10 * full,
        (Carries.TRUNK, Role.OUT): full,
    }
    assert list(flows.trial.delivered) == ["CrCrCrCr"]
