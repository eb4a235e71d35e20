"""The start of an act, and the finale."""

from game.catalog.kind import MINE
from game.ui.factory.opening import resume
from game.ui.menu import play
from game.ui.progress.act_card import ActCard
from game.ui.progress.finale import STAY, TRAVEL, Finale
from game.ui.progress.progress import PAUSE
from game.ui.progress.sights import survey
from game.world.blocks import in_block
from game.world.layout import Building
from game.world.mine import GEODE, Mine
from tests.render.test_trains import yard
from tests.ui.goals.stages import NAMED, SEED, begin_with, reaching, run, sources, staged

ALL = [*reaching("wheel"), "wheel"]


def wait(player, seconds):
    player.frames(round(seconds * 2) + 3, 0.5)


def test_an_act_begins_with_its_card_but_never_during_a_drag(player, written):
    begin_with(player, reaching("swapping"), *sources("swapping", 3))
    player.press("1")
    player.drag((6, 6), (9, 6), let_go=False)
    run(player, 60)
    wait(player, PAUSE)
    assert player.app.dialog is None and player.screen.builder.is_dragging
    player.button(False, player.pixel((9, 6)))
    wait(player, PAUSE)
    assert isinstance(player.app.dialog, ActCard)
    assert {"ACT II", "The wide mill", "Standing orders"} <= set(written)
    player.choose("See the roadmap")
    assert "The trunk road" in player.spots()
    player.press("ESCAPE")
    play(player.app, resume(player.screen.game.saving(())().path))
    wait(player, PAUSE)
    assert player.app.dialog is None


def test_the_last_milestone_brings_the_finale_once_and_then_endless_play(player, written):
    drill = in_block("drill", *Mine(SEED).nearest(GEODE).middle, MINE)
    screen = begin_with(player, reaching("wheel"), Building("rotator-cw", 300, 200), drill)
    player.press("SPACE")
    player.camera.jump_to(12, -7, 20)

    def finish(simulation):
        """Four full trunks would take longer to build than all the rest of these tests."""
        simulation.synchronise()
        simulation.ledger.referee._finish(NAMED["wheel"], simulation.tick)

    player.ask(finish)
    run(player, 2)
    wait(player, PAUSE)
    finale, visited, floors = player.app.dialog, set(), set()
    assert isinstance(finale, Finale) and screen.game.runner.speed == 1
    while not finale.has_landed:
        player.frames(1, 0.5)
        visited.add((round(player.camera.x, -1), round(player.camera.y, -1)))
        floors.add(player.camera.floor)
    assert {(0, 0), (300, 200)} <= visited and floors == {0, MINE}
    player.frames()
    assert {"The mill is yours", "THE WORKS", "score", "played"} <= set(written)
    player.choose("Keep building")
    wait(player, PAUSE)
    assert (player.camera.x, player.camera.y, player.camera.zoom) == (12, -7, 20)
    assert player.app.dialog is None and screen.game.runner.speed == 0
    assert screen.goals.panel.shows().large.goal.title == "Commission 1"
    play(player.app, resume(screen.game.saving(())().path))
    wait(player, PAUSE)
    assert player.app.dialog is None


def test_the_roadmap_replays_the_finale_and_escape_skips_it(player):
    begin_with(player, ALL)
    player.choose("Roadmap")
    player.choose("Watch the finale")
    finale = player.app.dialog
    wait(player, (TRAVEL + STAY) / 2)
    player.press("ESCAPE")
    assert finale.has_landed
    player.choose("Fly again")
    assert not finale.has_landed
    player.press("ESCAPE", "ESCAPE")
    assert player.app.dialog is None


def test_the_survey_finds_what_the_factory_has_and_leaves_out_the_rest():
    trunk = [in_block("trunk", 10 + n, 20) for n in range(5)]
    simulation = staged(ALL, *yard().moved(-500, 40), *trunk, *sources("circles", 2), seconds=70)
    sights, figures = survey(simulation)
    found = {sight.title: sight for sight in sights}
    assert "The mine" not in found and sights[-1].figure == simulation.world.count
    assert found["The trunk roads"].figure == 100 and 400 < found["The trunk roads"].y < 420
    assert found["The railway"].figure == 3 and -510 < found["The railway"].x < -470
    assert {(100, "tiles of trunk"), (3, "trains")} <= set(figures)
    assert found["The vortex"].figure >= 240
    simulation.close()
