"""Starter designs in the library, and favourites on the toolbar."""

import threading
from collections import Counter

import pygame
import pytest

from game.catalog.kind import SOUTH
from game.planning.starter.design import Scale
from game.planning.starter.designs import all_designs, design
from game.storage.library import Library
from game.storage.settings import read_settings
from game.world.layout import Building, Layout
from game.world.site import Site

FIELD = (18, 4)


def standing(player):
    return Counter(building.kind for building in player.buildings().values())


def take(player, search):
    player.press("B")
    player.type(search)
    player.finish_jobs()


def star(player, title, name="Keep on the toolbar"):
    card = player.spots()[title].rect
    (spot,) = (s for s in player.app.dialog.spots() if s.name == name and card.contains(s.rect))
    player.click_at(spot.rect.center)


@pytest.fixture
def library(folders):
    library = Library(folders / "blueprints")
    library.store("Mine <b>é", "Shapes", Layout.of([Building("cutter", 0, 0)]))
    return library


def test_every_design_is_in_the_group_of_its_scale(player):
    player.start().press("B")
    for scale in Scale:
        player.choose(f"For one {scale.name.lower()}")
        names = set(player.spots())
        while "Next" in player.spots():
            player.choose("Next")
            names |= player.spots().keys()
        titles = {made.title: made.scale for made in all_designs()}
        assert names & titles.keys() == {title for title in titles if titles[title] == scale}
        assert not names & {"Delete", "Rename", "Move to a folder"}


def test_a_design_is_listed_once_its_buildings_are_unlocked(player):
    player.start().screen.builder.locked = frozenset({"module", "rotator-ccw"})
    player.press("B")
    names = player.spots().keys()
    assert {"For one belt", "Rotate, one belt"} <= names
    assert not names & {"For one port", "For one trunk", "Rotate back, one belt"}


def test_only_a_button_that_leads_to_a_page_can_be_pressed(player):
    player.start().press("B")
    player.choose("For one belt")
    offered = []
    for _ in range(3):
        offered.append(sorted(player.spots().keys() & {"Previous", "Next"}))
        player.point(player.app.dialog.rect.center)
        player.post(pygame.MOUSEWHEEL, y=-1, precise_y=-1)
        player.frames()
    assert offered == [["Next"], ["Next", "Previous"], ["Previous"]]


def test_no_frame_builds_a_design(player, monkeypatch):
    module, builders, add = design("stack", Scale.TRUNK).layout, set(), Site.__init__

    def watched(*given, **how):
        builders.add(threading.current_thread())
        add(*given, **how)

    design.cache_clear()
    monkeypatch.setattr(Site, "__init__", watched)
    player.start(*module.moved(40, 40)).finish_jobs()
    player.camera.jump_to(90, 70, 4)
    player.frames()
    player.hover((80, 41))
    player.until(player.screen.module_card.shows)
    player.press("B")
    assert builders and threading.main_thread() not in builders


def test_a_design_is_found_and_pasted(player):
    take(player.start(), "stacker belt")
    player.drag((7, -7))
    assert standing(player) == Counter(b.kind for b in design("stack", Scale.BELT).layout)


@pytest.mark.parametrize(("search", "extractors"), [("mine belt", 4), ("mine port", 48)])
def test_a_mine_fits_the_field_and_turns(player, search, extractors):
    take(player.start(), search)
    player.press("R")
    player.hover(FIELD)
    assert player.screen.guide.shows()[0] == f"{30 * extractors:,} a minute here"
    player.drag(FIELD)
    assert standing(player)["extractor"] == extractors
    ends = [b for b in player.buildings().values() if b.kind in ("launcher", "merger-3")]
    assert {b.rotation for b in ends} == {SOUTH}


@pytest.mark.parametrize("search", ["pump pipe", "pump port"])
def test_a_pump_builds_nothing_off_paint(player, search):
    take(player.start(), search)
    player.drag((8, -6))
    assert not standing(player)
    assert player.screen.builder.preview.refusal


def test_favourites_are_on_the_toolbar_and_remembered(player, library):
    player.start().press("B")
    star(player, "Rotate, one belt")
    star(player, "Mine <b>é")
    player.press("ESCAPE")
    player.app.adopt(read_settings().settings)
    player.start().choose("Favourites")
    player.press("1")
    assert player.screen.builder.paste.layout.count == 6
    player.choose("Mine <b>é")
    player.finish_jobs()
    assert [building.kind for building in player.screen.builder.paste.layout] == ["cutter"]
    player.press("ESCAPE", "3")
    assert not player.screen.builder.hand


def test_a_favourite_follows_its_file(player, library):
    player.start().press("B")
    star(player, "Mine <b>é")
    player.choose("Rename")
    player.type("Halves")
    player.choose("Move to a folder")
    player.choose("No folder")
    assert read_settings().settings.favourites == ("blueprints/Halves.spz2bp",)
    player.choose("Delete")
    player.choose("Delete")
    assert read_settings().settings.favourites == ()


def test_the_shelf_refuses_what_is_locked_and_leaves_out_what_is_gone(player):
    player.app.change_settings(favourites=("blueprints/Gone.spz2bp", "starter/cut-belt", "?"))
    player.start().screen.builder.locked = frozenset({"launcher"})
    player.choose("Favourites")
    player.press("1")
    assert player.screen.notice.shows().text.startswith("Cut, one belt is locked")
    assert not player.screen.builder.hand


def test_a_full_shelf_says_so(player):
    ports = tuple(f"starter/{made.name}" for made in all_designs() if made.scale == Scale.PORT)
    player.app.change_settings(favourites=ports[:10])
    player.start().press("B")
    star(player, "Rotate, one belt")
    assert player.app.dialog.title == "The toolbar has no room for it"
    assert player.app.settings.favourites == ports[:10]
