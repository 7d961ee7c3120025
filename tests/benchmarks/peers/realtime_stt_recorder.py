"""RealtimeSTT on the default microphone, started and stopped by hand.

It has partials on and Whisper base in int8 for both its models, and is told the language. All else that bears on
speed or accuracy is its default: a partial every 0.2 s with 3 beams, and the final text with 5.
"""

import json
import os
import sys
import threading

from RealtimeSTT import AudioToTextRecorder


def main():
    answers = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)
    settings, hearing = json.loads(input()), threading.Event()
    recorder = AudioToTextRecorder(
        model=settings["whisper"],
        realtime_model_type=settings["whisper"],
        language=settings["language"],
        device="cpu",
        compute_type="int8",
        enable_realtime_transcription=True,
        on_realtime_transcription_update=lambda text: print("Partial:", text, file=sys.stderr),
        on_recorded_chunk=lambda _: hearing.set(),
        spinner=False,
        no_log_file=True,
    )
    with recorder:
        if not hearing.wait(60):
            sys.exit("No sound comes from the microphone.")
        print(json.dumps("ready"), file=answers)
        for line in sys.stdin:
            if json.loads(line) == "start":
                recorder.start()
                print(json.dumps("recording"), file=answers)
            else:
                # It ignores a stop within half a second of the start, and `text` would then wait for speech to end.
                if recorder.stop().is_recording:
                    sys.exit("The recording was too short to stop.")
                print(json.dumps(recorder.text()), file=answers)


if __name__ == "__main__":
    main()
