"""The roadmap, research, orders and achievements, worked with the mouse and the keys."""

from itertools import combinations, pairwise

import pygame
import pytest

from game.campaign.reading import campaign, read_campaign
from game.campaign.standing import Standing
from game.ui.factory.opening import new_factory, resume
from game.ui.goals.goal_hint import GoalHint
from game.ui.menu import play
from game.ui.progress.tree import laid_out, side_by_side
from game.world.layout import Building
from tests.ui.goals.stages import NAMED, SEED, begin_with, reaching, run, sources

TABS = {"Roadmap", "Research", "Standing orders", "Achievements"}


def studied(player):
    run(player, 0)
    return [each.name for each in player.screen.game.standing.studied]


@pytest.mark.parametrize(
    ("at", "buttons", "tabs"),
    [
        ("floors", set(), {"Roadmap"}),
        ("stacking", {"Roadmap", "Achievements"}, {"Roadmap", "Achievements"}),
        ("swapping", {"Roadmap", "Achievements"}, {"Roadmap", "Achievements"}),
        ("modules", TABS, TABS),
    ],
)
def test_each_part_appears_once_it_means_something(player, at, buttons, tabs):
    begin_with(player, reaching(at))
    assert player.spots().keys() & TABS == buttons
    player.press("Y")
    assert player.spots().keys() & TABS == tabs


def test_each_key_opens_its_page_and_closes_it_again(player):
    begin_with(player, reaching("modules"))
    for key, title in (("R", "Research"), ("O", "Standing orders"), ("T", "Achievements")):
        player.chord(key)
        assert player.app.dialog.page.title == title
    player.press("TAB")
    assert player.app.dialog.page.title == "Roadmap"
    player.press("Y")
    assert player.app.dialog is None


def test_a_sandbox_says_why_it_has_no_roadmap(player):
    play(player.app, new_factory(SEED, sandbox=True))
    player.chord("R")
    assert player.app.dialog is None
    assert player.screen.notice.shows().text.startswith("Only a campaign")


def test_the_roadmap_has_every_goal_and_a_click_opens_its_hint(player):
    begin_with(player, reaching("modules"))
    player.choose("Roadmap")
    seen = set()
    for act in campaign().acts:
        player.choose(act.title)
        cards = [player.spots().get(goal.title) for goal in campaign().goals]
        assert not any(a.rect.colliderect(b.rect) for a, b in combinations(filter(None, cards), 2))
        seen |= {card.name for card in cards if card}
    assert seen == {goal.title for goal in campaign().goals}
    assert "Opens after “Night flowers”." in player.spots()["Geodes"].tip.lines
    player.choose("Geodes")
    assert isinstance(player.app.dialog, GoalHint) and player.app.dialog.goal is NAMED["crystals"]
    player.press("ESCAPE")
    assert player.app.dialog.page.title == "Roadmap"
    player.choose("Geodes")
    player.choose("Circles")
    assert player.app.dialog is None


def test_research_is_bought_only_by_its_button_and_only_once(player):
    screen = begin_with(player, [*reaching("highways"), "highways"], levels={"circles": 5})
    points = screen.game.standing.points
    player.choose("Research")
    for _ in range(2):
        player.choose("Richer fields")
    player.press("RETURN")
    assert studied(player) == ["trunks"]
    player.choose("Research")
    player.choose("Richer fields")
    with player.lagging():
        for _ in range(2):
            player.choose("Research for 12 points")
    assert studied(player) == ["trunks", "rich-fields"]
    assert screen.game.standing.points == points - 12
    player.choose("Mains")
    assert not [name for name in player.spots() if name.startswith("Research for")]


def test_a_purchase_that_would_starve_an_open_goal_is_warned_of(player, written):
    begin_with(player, [*reaching("highways"), "highways"], levels={"circles": 5})
    player.choose("Research")
    player.choose("Richer fields")
    assert "too few for “Mains”" in " ".join(written) and "NEEDED" in written


def test_the_toolbar_and_the_cards_follow_research(player):
    done = [*reaching("freight", "overhangs"), "freight", "overhangs"]
    screen = begin_with(
        player, done, Building("extractor", 16, 0), Building("trash", 17, 0), levels={"circles": 30}
    )
    player.chord("R")
    for name in ("rich-fields", "fast-trains", "large-wagons"):
        player.choose(NAMED[name].title)
        player.choose(f"Research for {NAMED[name].cost} points")
        run(player, 0)
    player.press("ESCAPE")
    run(player, 60)
    assert player.spots()["extractor"].tip.lines[-1] == "60 a minute · 2 fill a belt"
    card = player.ask(lambda simulation: simulation.inspect(16, 0, 0))

    def a_minute(simulation):
        before = sum(simulation.state().trashed.values())
        simulation.advance(3600)
        return sum(simulation.state().trashed.values()) - before

    assert card.top_rate == player.ask(a_minute) == 60
    screen.toolbar.open_shelf("Trains")
    player.frames()
    assert player.spots()["rail"].tip.lines[-1] == "Trains run 36 tiles a second"
    assert player.spots()["depot"].tip.lines[-1] == "A wagon holds 400 shapes or 4,000 L"


def test_the_order_that_is_nearest_to_a_point_comes_first(player):
    lines = *sources("launchers", 7), *sources("paint", 3, 7)
    begin_with(player, reaching("modules"), *lines, seconds=70)
    run(player, 4)
    player.choose("Standing orders")
    titles = {goal.title for goal in campaign().goals}
    cards = [name for name in player.spots() if name in titles]
    assert len(cards) == 15 and cards[-1] == "Day and night"
    assert cards.index("Distant stars") < cards.index("The high road") < cards.index("Red buttons")
    assert (
        player.spots()["Distant stars"].tip.lines[0].startswith("120 more a minute reach level 5")
    )
    player.choose("Score")
    assert next(name for name in player.spots() if name in titles) == "Red buttons"


def test_news_is_gathered_into_one_notice_and_not_told_again_after_a_load(player):
    lines = *sources("circles", 12), *sources("squares", 12, 12)
    news = begin_with(player, reaching("modules"), *lines).progress.news
    for _ in range(7):
        run(player, 10)
    levels, points, achievements = news.shows()
    assert [(goal.name, level) for goal, level in levels] == [("circles", 5), ("squares", 5)]
    assert (points, [each.name for each in achievements]) == (8, ["every-door"])
    play(player.app, resume(player.screen.game.saving(())().path))
    run(player, 10)
    assert player.screen.progress.news.shows() is None


def test_every_page_holds_its_words_and_its_cards(player, cut_short):
    everything = [goal.name for goal in campaign().goals]
    for done in (reaching("modules"), everything):
        begin_with(player, done, levels={"circles": 20})
        player.press("Y")
        book, seen = player.app.dialog, set()
        clicks = [act.title for act in campaign().acts] + ["Research"]
        clicks += [each.title for each in campaign().research]
        for name in (*clicks, "Standing orders", "wheel", "Achievements", "wheel"):
            if name == "wheel":
                player.post(pygame.MOUSEWHEEL, precise_y=-1.0)
                player.frames(1)
            else:
                player.choose(name)
            assert all(book.rect.contains(spot.rect) for spot in book.spots())
            seen |= player.spots().keys()
        assert book.page.turned == 1
        player.press("ESCAPE")
    assert sorted(set(cut_short)) == []


def test_a_long_campaign_with_no_acts_and_no_research_scrolls(player):
    goal = '{{ name = "goal-{0}", title = "Goal {0}", idea = "", count = 5, {1} }}'
    goals = (goal.format(n, 'shape = "CuCuCuCu", recipe = "CuCuCuCu"') for n in range(200))
    played = read_campaign(f'title = "Long"\nstart = []\nmilestones = [{",".join(goals)}]'.encode())
    screen = begin_with(player, [])
    screen.goals.follow = lambda _: None
    player.frames()
    screen.game.standing = Standing(120, campaign=played)
    player.chord("R")
    assert "Goal 0" in player.spots() and "Goal 199" not in player.spots()
    player.post(pygame.MOUSEWHEEL, precise_y=-100.0)
    player.frames()
    assert "Goal 199" in player.spots() and "Goal 0" not in player.spots()


@pytest.mark.parametrize("lay_out", [laid_out, side_by_side])
def test_no_two_cards_or_links_of_any_tree_share_a_place(lay_out):
    after = {f"n{n}": [f"n{n // k}" for k in (2, 3) if n // k < n] for n in range(1, 200)}
    after |= {"ring": ["round"], "round": ["ring"], "alone": ["unknown"]}
    tree = lay_out(after, 7)
    places = [*tree.places.values(), *(p for link in tree.links for p in link.places[1:-1])]
    assert tree.places.keys() == after.keys() and tree.columns <= 7
    assert all(0 <= p.column < tree.columns and 0 <= p.row <= tree.rows - 1 for p in places)
    for column in range(tree.columns):
        rows = sorted(place.row for place in set(places) if place.column == column)
        assert all(below - above > 0.999 for above, below in pairwise(rows))
