from game.catalog.kind import Carries
from game.world.diagrams import diagram
from game.world.site import Site


def test_belts_get_the_corners_and_junctions_that_fit():
    site = Site()
    site.put("item-source", (10, 0))
    site.put("trash", (14, 0))
    site.belt((10, 0), (14, 0))
    site.belt((11, 0), (11, 1), (13, 1), (13, 0))
    expected = diagram("I> s> > m> T>\n. > > ^", shape="")
    assert set(site.layout()) == set(expected.moved(10, 0))


def test_a_run_crosses_what_it_does_not_end_on():
    site = Site()
    for kind, spot in (("well", (10, 0)), ("pump", (16, 0)), ("trash", (13, 0))):
        site.put(kind, spot)
    site.pipe((10, 0), (16, 0))
    site.put("extractor", (13, -2), 1)
    site.put("trash", (13, 2))
    site.belt((13, -2), (13, 2))
    expected = diagram(
        ". . . Ev\n. . . Lv\nQ> -> N> T> O> -> X>\n. . . Av\n. . . T>",
        N="pipe-entrance",
        O="pipe-exit",
    )
    assert set(site.layout()) == set(expected.moved(10, -2))


def test_a_run_changes_floor_by_lifts_and_can_end_in_the_open():
    site = Site(has_vortex=False)
    site.leave_open((-1, 0))
    site.leave_open((3, 0))
    site.run(Carries.SHAPES, (-1, 0, 0), (0, 0, 0), (0, 0, 1), (2, 0, 1), (2, 0, 0), (3, 0, 0))
    assert set(site.layout()) == set(diagram("U>", ". > D>"))


def test_one_throw_clears_two_things_that_stand_close():
    site = Site(has_vortex=False)
    for x in (0, 2, 4, 6):
        site.put("trash" if x else "extractor", (x, 0))
    site.belt((0, 0), (6, 0))
    assert set(site.layout()) == set(diagram("E> L> T> . T> A> T>"))
