import json
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from yuu_shell import folders
from yuu_shell.dictation.titles import TitleReader

WRITER = f"""
import {{ createInterface }} from "node:readline";
import {{ TitleWriter }} from {json.dumps((folders.WEB / "dictation/titles.js").as_uri())};
for await (const line of createInterface(process.stdin)) {{
    const [page, messages] = JSON.parse(line);
    const writer = new TitleWriter(page);
    console.log(JSON.stringify(messages.flatMap((message) => writer.titles(message))));
}}"""
messages = st.lists(st.builds(str.__mul__, st.text(), st.sampled_from([1, 1, 700, 4000])), max_size=5)


@pytest.fixture(scope="module")
def write():
    """The page's own half of the codec."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(["node", "--input-type=module", "--eval", WRITER], **pipes) as node:

        def titles(page, texts):
            print(json.dumps([page, texts]), file=node.stdin, flush=True)
            return json.loads(node.stdout.readline())

        yield titles


def read(titles):
    reader = TitleReader()
    return [message for title in titles if (message := reader.read(title)) is not None]


@given(messages, st.randoms(use_true_random=False))
def test_every_message_arrives_once_and_in_order_whatever_chromium_does_to_titles(write, texts, random):
    reported = []
    for title in write("p", texts):
        reported += [" ".join(title[:4096].split())] * random.choice([1, 1, 2])
        reported += random.choice([[], ["127.0.0.1:8090/?canvas=1"]])

    assert read(reported) == texts


def test_a_reloaded_page_starts_afresh(write):
    cut_short = write("first", ["one", "x" * 9000])[:-1]
    assert read(cut_short + write("second", ["two"])) == ["one", "two"]


@given(st.lists(st.from_regex(r"yuu:\w?:\d{0,30}:[012]:.*", fullmatch=True) | st.text()))
def test_no_title_breaks_the_reader(write, titles):
    assert read(titles + write("fresh_page", ["after"]))[-1] == "after"
