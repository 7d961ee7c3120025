import sys

from yuu_shell.rendering.patience import within


def spin():
    while True:
        pass


def test_work_is_cut_short_even_if_a_finaliser_swallows_the_first_try(monkeypatch):
    swallowed = []
    monkeypatch.setattr(sys, "unraisablehook", swallowed.append)

    class Slow:
        def __del__(self):
            spin()

    def work():
        Slow()
        spin()

    assert within(0.05, work) is None
    assert len(swallowed) == 1
