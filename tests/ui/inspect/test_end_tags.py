"""What will come out of an open end, on the map and on the card."""

from game.campaign import games
from game.shapes.codes import parse_shape
from game.ui.factory.opening import Opening
from game.ui.inspect import end_tags
from game.ui.menu import play
from game.ui.words.prospects import Match, best_match
from game.world.commands import Build
from game.world.diagrams import diagram
from game.world.layout import Building, Layout
from tests.fields import nearest_field
from tests.sim.trunks.test_trunks import giving
from tests.ui.conftest import SEED
from tests.ui.inspect.drawn_tags import drawn_alone

HALF = parse_shape("CuCu----")


def test_an_open_end_shows_its_shape_while_the_game_is_paused(player, monkeypatch):
    monkeypatch.setattr(end_tags, "SLICE", 3)
    player.start(*diagram("I> > R> > >", I=("item-source", "Cu----Cu")).moved(5, -8), *giving(0, 1))
    player.press("SPACE")
    tags = player.screen.end_tags
    player.until(lambda: tags.ends)
    ((end, prospect),) = (pair for pair in tags.ends if not pair[0].is_wide)
    assert prospect.shapes == (HALF,)
    tags.ends = [(end, prospect)]
    blank = drawn_alone(player, tags)
    assert player.camera.tile_at(blank.get_bounding_rect().center) == (10, -8)
    player.hover((9, -8))
    assert player.screen.inspector.card.shows().outlook == (prospect, None, False)
    player.camera.jump_to(0, 0, 4)
    player.until(lambda: [end.is_wide for end, _ in tags.ends] == [True])
    player.camera.jump_to(0, 0, 1)
    player.frames()
    assert not tags.ends


def test_the_tag_of_a_port_lets_the_block_under_the_mouse_show_through(player):
    player.start(*giving(0, 1))
    player.camera.jump_to(20, 30, 8)
    tags = player.screen.end_tags
    player.until(lambda: tags.ends)

    def opacity(cell):
        player.hover(cell)
        blank = drawn_alone(player, tags)
        return blank.get_at(blank.get_bounding_rect().center).a

    assert opacity((30, 30)) < 128 < opacity((10, 30))


def test_the_card_says_that_the_first_goal_wants_what_a_new_belt_will_carry(player):
    simulation = games.new_game(SEED, threads=1)
    goal = games.referee_of(simulation).standing().current.goal
    x, y = nearest_field(simulation.world.terrain, goal.shape)
    simulation.execute(Build(Layout.of([Building("extractor", x, y), Building("belt", x + 1, y)])))
    play(player.app, Opening(simulation, "Factory"))
    player.camera.jump_to(x, y)
    player.frames()
    player.hover((x + 1, y))
    assert player.screen.inspector.card.shows().outlook.match == Match(goal.shape)


def test_a_wanted_shape_comes_before_a_near_miss():
    turned, painted, other = map(parse_shape, ("--CuCu--", "CrCr----", "RuRuRuRu"))
    assert best_match((turned, HALF), (other, HALF)) == Match(HALF)
    assert best_match((other, turned), (HALF,)).glyph == "rotate"
    assert (
        best_match((painted,), (HALF,)).words
        == "Nearly a goal's shape, but it is the wrong colour."
    )
    assert best_match((other,), (HALF,)) is None
