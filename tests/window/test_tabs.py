import random

from yuu_shell.dictation.messages import Final
from yuu_shell.window.tabs import Tabs


class Tab:
    url = ""

    def frame(self, url):
        self.url = url


async def test_after_any_run_of_turning_and_closing_only_the_tab_in_use_is_heard():
    chance, heard, settling, opened = random.Random(1), [], [], []
    tabs = Tabs()
    tabs.on_heard, tabs.settle = lambda said, transport: transport and heard.append(said), settling.append
    tabs.load("address")
    for _ in range(2000):
        tab = opened.pop(chance.randrange(len(opened))) if opened and chance.random() < 0.7 else Tab()
        if chance.random() < 0.4:
            tabs.close(tab)
        else:
            opened.append(tab)
            tabs.use(tab)
        assert sum(bool(tab.url) for tab in opened) == bool(opened)
        if chance.random() < 0.5:
            while settling:
                settling.pop(0)()
            heard.clear()
            for number, tab in enumerate(opened, 1):
                tabs.hear(tab, {"type": "final", "text": str(number)})
            assert heard == [Final(str(len(opened)))][: len(opened)]


async def test_the_microphone_changes_tabs_only_after_the_sentence():
    tabs, first, second = Tabs(), Tab(), Tab()
    tabs.load("address")
    tabs.use(first)
    tabs.busy = lambda: True
    tabs.use(second)
    assert (first.url, second.url) == ("address", "")

    tabs.busy = lambda: False
    tabs.hear(first, {"type": "final", "text": "Done."})

    assert (first.url, second.url) == ("", "address")
