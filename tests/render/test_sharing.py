from threading import Barrier

import pytest

from game.render.pixels import sharing


@pytest.mark.parametrize("cores", [1, 2, 7])
def test_every_core_works_at_once_on_a_large_picture(cores, monkeypatch):
    monkeypatch.setattr(sharing, "THREADS", cores)
    meeting, arrived = Barrier(cores, timeout=30), []

    def work(_, thread):
        meeting.wait()
        arrived.append(thread)

    sharing.share(work, 3840 * 2160, True)
    assert sorted(arrived) == list(range(cores))


@pytest.mark.parametrize(("pixels", "parallel"), [(200 * 200, True), (3840 * 2160, False)])
def test_no_thread_is_woken_for_a_small_picture_or_against_the_setting(
    pixels, parallel, monkeypatch
):
    monkeypatch.setattr(sharing, "THREADS", 8)
    assert sharing.threads_for(pixels, parallel) == 1
