import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from yuu_shell.dictation.audio import FRAME, frames_in
from yuu_shell.dictation.drain import IN_FLIGHT, LAST_SYLLABLE, PATIENCE, Drain
from yuu_shell.dictation.meter import Meter
from yuu_shell.dictation.segmenter import LIVE, RECORDED, TAIL, Segmenter


def cut(speech, cuts=LIVE):
    """The numbers of the frames in each utterance."""
    segmenter = Segmenter(cuts)
    utterances = [segmenter.push(np.full(FRAME, n, np.float32), p) for n, p in enumerate(speech)]
    return [[int(frame[0]) for frame in u.frames] for u in [*utterances, segmenter.flush()] if u]


@given(st.lists(st.tuples(st.integers(2, 500), st.integers(0, 60)), max_size=6), st.sampled_from([LIVE, RECORDED]))
def test_no_frame_of_speech_is_lost_or_doubled(runs, cuts):
    speech = [p for spoken, silent in runs for p in [0.9] * spoken + [0.0] * silent]

    utterances = cut(speech, cuts)

    taken = [number for utterance in utterances for number in utterance]
    assert taken == sorted(set(taken))
    assert {n for n, p in enumerate(speech) if p} <= set(taken)
    assert all(len(utterance) <= frames_in(cuts.longest) for utterance in utterances)


def test_an_utterance_has_a_lead_in_and_a_short_tail():
    [utterance] = cut([0] * 100 + [0.9] * 20 + [0] * 100)
    assert (utterance[0], utterance[-1]) == (100 - frames_in(0.32), 119 + TAIL)


def test_silence_and_a_click_give_nothing():
    assert cut([0.1] * 500 + [0.9] + [0.1] * 500) == []


def test_long_speech_is_cut_in_a_pause():
    first, _ = cut([0.9] * 300 + [0] * 5 + [0.9] * 200)
    assert 300 <= first[-1] < 305


def test_a_recording_is_cut_in_its_best_pause_and_not_its_first():
    first, _ = cut([0.9] * 550 + [0] * 8 + [0.9] * 100 + [0] * 20 + [0.9] * 100 + [0] * 8 + [0.9] * 200, RECORDED)
    assert 658 <= first[-1] < 678


def steady_drain():
    drain = Drain()
    for step in range(51):
        drain.arrived(step * 0.02, now=100 + step * 0.02)
    drain.commit(1, now=101)
    return drain


def test_a_commit_waits_for_the_audio_that_it_overtook_however_late_that_is():
    drain = steady_drain()

    drain.arrived(1.02, now=101.6)
    assert drain.due(101.6, speaking=False) == []
    drain.arrived(1.02 + IN_FLIGHT, now=101.61)
    assert drain.due(101.61, speaking=False) == [1]


def test_a_commit_in_mid_word_waits_for_the_rest_of_it_and_no_longer():
    drain = steady_drain()

    drain.arrived(1.2, now=101.2)
    assert drain.due(101.2, speaking=True) == []
    drain.arrived(1.02 + LAST_SYLLABLE, now=101.02 + LAST_SYLLABLE)
    assert drain.due(101.02 + LAST_SYLLABLE, speaking=True) == [1]


def test_a_commit_is_answered_even_if_the_audio_has_stopped():
    assert steady_drain().due(101 + PATIENCE, speaking=True) == [1]


def test_silence_means_a_dead_microphone_except_while_the_user_listens():
    meter, nothing = Meter(), np.zeros(FRAME, np.float32)
    for listening in (True, False):
        assert not meter.dead
        for _ in range(frames_in(10)):
            meter.push(nothing, listening)
    assert meter.dead
