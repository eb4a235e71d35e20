"""The belt builder plays on real terrain."""

import pytest

from game.autoplay.belts.builder import BeltBuilder
from game.autoplay.player import Player
from game.autoplay.playing import play
from game.campaign.fields import HOME
from game.campaign.flows import Flows
from game.campaign.games import new_game
from game.campaign.progress import Progress
from game.campaign.reading import campaign
from game.campaign.referee import Referee
from game.campaign.statistics import Statistics
from game.sim.simulation import Simulation
from game.world.commands import Build, Command
from game.world.layout import Building, Layout


def test_act_one_is_finished_by_building_alone_and_its_lines_keep_working() -> None:
    player, commands = Player(new_game(1, threads=1)), list[Command]()
    player.simulation.listeners.append(commands.append)
    stages = list(play(player, "modules", [BeltBuilder()]))
    standing = player.standing()
    assert standing.campaign
    act_one = {goal.name for goal in standing.campaign.milestones if goal.act == 0}
    assert {stage.goal for stage in stages} == act_one | {"speed-150", "modules"}
    assert all(isinstance(command, Build) for command in commands)
    assert all(0 < stage.added < 2000 for stage in stages)
    assert HOME.holds(player.world.layout().area())
    assert all(o.reading.lasting >= o.goal.rate_for(1) for o in standing.orders if o.goal.is_rate)


@pytest.mark.long
def test_what_leaves_no_room_is_taken_down() -> None:
    player = Player(new_game(2, threads=1))
    wall = Layout.of([Building("belt", 0, 0)]).repeated(
        (x, y) for x in range(-64, 64) for y in range(-64, 64) if max(x, ~x, y, ~y) == 3
    )
    player.build(wall)
    (stage,) = play(player, "circles", [BeltBuilder()])
    assert stage.buildings == stage.added + 1 < len(wall)


def test_one_machine_fills_every_order_with_and_without_gaps() -> None:
    simulation, played = Simulation.new(3, threads=1), campaign("", ())
    earlier = [each.name for each in played.before(played.named["orders"]) if each in played.goals]
    progress = Progress(dict.fromkeys((*earlier, "speed-150"), 0))
    simulation.ledger.referee = Referee(simulation, progress, Statistics(), Flows(0))
    player = Player(simulation)
    player.wait(3)
    builder = BeltBuilder()
    orders, gaps = play(player, "gaps", [builder])
    assert (orders.goal, gaps.goal) == ("orders", "gaps")
    assert orders.added > 0 == gaps.added
