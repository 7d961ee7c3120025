"""Piper, which is under the GPL, as a program of its own: a line of text in, a line with its sound out.

Its argument is the voice's file.
"""

import json
import sys
from pathlib import Path

import msgspec

from yuu_shell.parent import Parent


class Text(msgspec.Struct):
    text: str


class Sound(msgspec.Struct):
    rate: int
    samples: bytes
    """One channel of 16 bits."""


async def main(service: Parent[Text]) -> None:
    import onnxruntime
    from piper_tts import PiperConfig, PiperVoice, SynthesisConfig

    from yuu_shell import threads

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = threads.for_recogniser(), 4
    config = PiperConfig.from_dict(json.loads(Path(f"{sys.argv[1]}.json").read_bytes()))
    voice = PiperVoice(onnxruntime.InferenceSession(sys.argv[1], options), config)
    manner = SynthesisConfig(volume=0.7)
    while line := await service.next():
        pieces = voice.synthesize(line.text, manner)
        service.say(Sound(config.sample_rate, b"".join(piece.audio_int16_bytes for piece in pieces)))


if __name__ == "__main__":
    parent = Parent[Text](msgspec.json.Decoder(Text))
    parent.run(main(parent))
