from collections import Counter

import pygame
import pytest

from game.catalog.kind import Behaviour
from game.catalog.kinds import OWN_PACK
from game.planning.toolset import GROUPS, kind_named
from game.shapes.codes import shape_code
from game.shapes.signals import signal_text
from game.sim.measure.trial import Stopwatch
from game.ui.guide.demonstration import TURN_TICKS, Demonstration
from game.ui.guide.guide import Guide, featured
from game.ui.guide.pages import CHAPTERS, PAGES, layout_of, made_in, page_of, shown_of
from game.ui.widgets.sheet import Sheet
from game.ui.widgets.theme import Type
from game.world.layout import Building

TITLED = {page.title: page for page in PAGES}
DEMONSTRATED = [page.title for page in PAGES if page.demonstration]
CIRCLE, RED_SQUARE, STAR, BLUE, DIAMOND = (part * 4 for part in ("Cu", "Rr", "Sy", "Cb", "Wg"))

MAKES = {
    "Extractor": {CIRCLE: 120},
    "Belt": {"RrRuRuRu": 120},
    "Vortex": dict.fromkeys((CIRCLE, RED_SQUARE, STAR, BLUE, DIAMOND), 120),
    "Trash": {"CuCu----": 30, "----CuCu": 30},
    "Label": {STAR: 120},
    "Sources": {"CrCrCrCr": 30},
    "Splitters": {RED_SQUARE: 120},
    "Overflow": {STAR: 120},
    "Mergers": {CIRCLE: 30, RED_SQUARE: 30, STAR: 20, BLUE: 20, DIAMOND: 20},
    "Lifts": {RED_SQUARE: 120, BLUE: 120},
    "Launcher": {RED_SQUARE: 120, BLUE: 120},
    "Cutter": {"RrRr----": 30, "----CbCb": 30},
    "Half destroyer": {"RrRr----": 120},
    "Rotators": {"CuRrCuCu": 60, "CuCuRrCu": 60, "CuCuCuRr": 60},
    "Swapper": {"RrRrCbCb": 30, "CbCbRrRr": 30},
    "Stackers": {f"{RED_SQUARE}:{BLUE}": 20, f"{STAR}:{BLUE}": 30},
    "Pin pusher": {"P-P---P-:CbCb--Cb": 120},
    "Well": {BLUE: 30},
    "Painter": {"CrCrCrCr": 30, "RuRuRuRu:CrCrCrCr": 30},
    "Pipes": {"CgCgCgCg": 30, "SgSgSgSg": 30},
    "Underground pipe": {"CmCmCmCm": 30},
    "Tank": {"CrCrCrCr": 30},
    "Pump": {"CcCcCcCc": 30},
    "Mixer": {"CyCyCyCy": 30},
    "Crystal generator": {"CucmCucm": 20},
    "Wire launcher": {RED_SQUARE: 120},
    "Wire lifts": {BLUE: 120},
    "Belt reader": {"WgWg----": 40},
    "Belt filter": {RED_SQUARE: 60, BLUE: 60},
    "Goal receiver": {RED_SQUARE: 60, BLUE: 60},
    "Compare": {"CrCrCrCr": 30},
    "Rails": {RED_SQUARE: 120},
    "Depot": {STAR: 120},
    "Stations": {BLUE: 480},
    "Paint stations": {"CgCgCgCg": 30},
    "Trunk": {RED_SQUARE: 12 * 120},
    "Main": {CIRCLE: 48 * 120},
    "Drills": {"Cu--Cu--:cbcbcbcb": 12 * 120},
    "Shafts": {"Cu--Cu--:cbcbcbcb": 12 * 120},
    "Vortex intake": {RED_SQUARE: 12 * 120, STAR: 12 * 120},
    "Stations for trunks": {CIRCLE: 12 * 120},
    "Ports and modules": {"RrRr----": 12 * 120},
}
SHOWS = {
    "Wire": ("1 r 1", "0 y 0"),
    "Wire launcher": ("1", "0"),
    "Wire lifts": ("c", "m"),
    "Constant, button": ("CrRgSbWy 1 1", "42 0 conflict"),
    "Displays": (f"{RED_SQUARE}:{BLUE} " * 3, "2048 " * 3),
    "Channels": (STAR, "42"),
    "AND, OR, XOR": ("1 1 0", "0 1 1", "0 1 1", "0 0 0"),
    "NOT, IF": ("r", "b"),
    "Analyzer": ("r Cu------", "b Su------"),
    "Virtual turning": ("CuRrCuCu CuCuCuRr",),
    "Virtual cutting": ("RrRr---- RrRrCbCb CbCbRrRr",),
    "Virtual stacking": (f"{RED_SQUARE}:{BLUE} {BLUE} P-P-P-P-:{RED_SQUARE}",),
    "Virtual paint": ("Cr--Cr-- CrccCrcc",),
}
"""What a page's displays show in its first turns, in reading order."""


def demonstration(title, belt_speed=120):
    return Demonstration(TITLED[title].demonstration, belt_speed)


def a_minute_of(shown):
    stopwatch = Stopwatch(shown.simulation)
    shown.advance(60)
    delivered, trashed, *_ = stopwatch.counts()
    return Counter(delivered) + Counter(trashed)


def test_every_building_that_works_or_is_offered_has_one_page():
    offered = {name for group in GROUPS for name in group}
    for kind in OWN_PACK.kinds:
        wanted = bool(
            kind.behaviour != Behaviour.INERT
            or kind.logic
            or kind.art in offered
            or bool(kind.track)
        )
        assert sum(page_of(kind) is page for page in PAGES) == wanted, kind.name


@pytest.mark.parametrize("title", DEMONSTRATED)
def test_a_demonstration_makes_what_it_is_meant_to(title):
    shown = demonstration(title)
    assert a_minute_of(shown) == MAKES.get(title, {})
    assert title in MAKES or title in SHOWS
    standing = Counter(b.kind for b in shown.simulation.world.layout() if b.kind != "vortex")
    assert standing == Counter(b.kind for b in layout_of(TITLED[title].demonstration))


@pytest.mark.parametrize("title", SHOWS)
def test_a_demonstration_shows_the_signals_that_it_is_meant_to(title):
    shown = demonstration(title)
    layout = shown.simulation.world.layout()
    displays = sorted((b.y, b.x, b.floor) for b in layout if b.kind.startswith("display"))
    for expected in SHOWS[title]:
        shown.advance(TURN_TICKS / 60)
        nets = (shown.simulation.nets_at(x, y, floor)[0] for y, x, floor in displays)
        assert [signal_text(net.signal) for net in nets] == expected.split()


@pytest.mark.parametrize("title", DEMONSTRATED)
def test_the_buildings_that_a_page_names_are_at_work_in_its_picture(title):
    page, simulation = TITLED[title], demonstration(title).simulation
    area = shown_of(page.demonstration)
    seen = [b for b in simulation.world.layout() if area.left <= b.x < area.right]
    assert featured(page)
    for kind in featured(page):
        x, y, floor = next(b[1:4] for b in seen if kind_named(b.kind).art == kind.name)
        busy = simulation.inspect(x, y, floor).rate or any(
            segment.litres for segment in simulation.segments_at(x, y, floor)
        )
        assert busy or kind.behaviour in (Behaviour.INERT, Behaviour.PLATE), kind.name


@pytest.mark.parametrize(
    ("title", "rates"), [("Splitters", [30, 30, 20, 20, 20]), ("Overflow", [60, 60])]
)
def test_splitters_share_as_their_pages_say(title, rates):
    simulation = demonstration(title).simulation
    ends = sorted((b.y, b.x) for b in simulation.world.layout() if b.kind == "trash")
    assert [round(simulation.inspect(x - 1, y, 0).rate) for y, x in ends] == rates


@pytest.mark.parametrize("title", ["Extractor", "Belt"])
def test_demonstrations_run_at_the_present_belt_speed(title):
    assert a_minute_of(demonstration(title, 180)).total() == 180


def test_an_example_beside_a_demonstration_shows_what_that_makes():
    for page in PAGES:
        if page.example:
            assert set(map(shape_code, made_in(page.example))) <= MAKES[page.title].keys()


def test_the_examples_of_gravity_show_their_rules():
    made = {rule.title: shape_code(*made_in(rule.example)) for rule in TITLED["Gravity"].rules}
    assert made == {
        "Parts fall until they rest": "CbCbRrRr",
        "Neighbours hold each other up": "Cb------:RrRrRrRr",
        "Opposite parts fall apart": "Cb--Rr--:Rr------",
        "A cut can take the support away": "RrRr----",
        "Pins join nothing": "CbP-P-P-:Rr------",
        "Crystals shatter": "--Cb----:--Rr----",
    }


def test_it_opens_on_the_building_in_hand_or_under_the_mouse(player):
    player.start(Building("cutter-mirrored", 6, 6))
    opened = []
    for prepare in (lambda: None, lambda: player.hover((6, 6)), lambda: player.press("1")):
        prepare()
        player.press("G")
        opened.append(player.app.dialog.page.title)
        player.press("G")
        assert player.app.dialog is None
    assert opened == ["Extractor", "Cutter", "Belt"]


def test_it_opens_on_a_named_kind_or_else_at_the_start(player):
    player.start()
    for kind, title in (("lift-down-2-left-mirrored", "Lifts"), ("", "Extractor")):
        player.screen.open_guide(kind)
        assert player.app.dialog.page.title == title


@pytest.fixture
def written(monkeypatch):
    """Every line that is written on a sheet from now on, as it appears."""
    lines, text = [], Sheet.text

    def noting(sheet, words, at, style=Type.BODY, colour="text", align=0, room=None):
        lines.append(sheet.theme.shortened(words, style, room) if room else words)
        text(sheet, words, at, style, colour, align, room)

    monkeypatch.setattr(Sheet, "text", noting)
    return lines


def test_every_page_can_be_reached_and_fits(player, written):
    player.app.ask(dialog := Guide(120))
    player.frames(1)
    for chapter in CHAPTERS:
        player.choose(chapter.title)
        for page in chapter.pages:
            assert dialog.rect.contains(player.spots()[page.title].rect)
            player.choose(page.title)
            assert dialog.page is page
            if plan := page.demonstration:
                *_, width, height = dialog.stage
                assert height / width >= shown_of(plan).height / shown_of(plan).width, page.title
    assert len(written) > 300
    assert [words for words in written if words.endswith("…")] == []


@pytest.mark.parametrize(
    ("kind", "words"), [("mixer", "LOCKED UNTIL “MEDALS”"), ("item-source", "SANDBOX ONLY")]
)
def test_a_locked_building_says_what_unlocks_it(player, written, kind, words):
    for locked in ((), (kind,)):
        player.app.ask(Guide(120, kind, locked))
        player.frames(1)
        assert (words in written) == bool(locked)


def test_arrows_turn_pages_and_chapters(player):
    player.start().press("G")
    titles = []
    for key in ("DOWN", "RIGHT", "UP", "LEFT"):
        player.press(key)
        titles.append(player.app.dialog.page.title)
    assert titles == ["Belt", "Splitters", "Sources", CHAPTERS[-1].pages[0].title]


def test_the_demonstration_moves_while_the_factory_waits(player):
    player.start().app.ask(Guide(120, "belt"))
    player.frames()
    dialog, tick = player.app.dialog, player.ask(lambda simulation: simulation.tick)
    before = pygame.image.tobytes(player.app.window.picture().subsurface(dialog.rect), "RGB")
    player.frames(6)
    assert (
        pygame.image.tobytes(player.app.window.picture().subsurface(dialog.rect), "RGB") != before
    )
    assert player.ask(lambda simulation: simulation.tick) == tick
