"""Pipecat's usual voice agent on the default microphone and speaker: Silero, Whisper in int8, a chat model and Piper.

A turn ends after a fixed silence, in place of Pipecat's turn model. Recognition starts at its default of 0.2 s into
that silence, and so overlaps the rest of the wait. All else that bears on speed is its default.
"""

import asyncio
import json
import os
from pathlib import Path

from pipecat.audio.vad.silero import SileroVADAnalyzer
from pipecat.audio.vad.vad_analyzer import VAD_STOP_SECS, VADParams
from pipecat.pipeline.pipeline import Pipeline
from pipecat.pipeline.worker import PipelineWorker
from pipecat.processors.aggregators.llm_context import LLMContext
from pipecat.processors.aggregators.llm_response_universal import LLMContextAggregatorPair, LLMUserAggregatorParams
from pipecat.services.openai.llm import OpenAILLMService
from pipecat.services.piper.tts import PiperTTSService
from pipecat.services.whisper.stt import WhisperSTTService
from pipecat.transports.local.audio import LocalAudioTransport, LocalAudioTransportParams
from pipecat.turns.user_stop import SpeechTimeoutUserTurnStopStrategy
from pipecat.turns.user_turn_strategies import UserTurnStrategies
from pipecat.workers.runner import WorkerRunner


def turn_taking(end_of_turn):
    noticed = min(VAD_STOP_SECS, end_of_turn)
    rest = SpeechTimeoutUserTurnStopStrategy(user_speech_timeout=end_of_turn - noticed)
    return LLMUserAggregatorParams(
        vad_analyzer=SileroVADAnalyzer(params=VADParams(stop_secs=noticed)),
        user_turn_strategies=UserTurnStrategies(stop=[rest]),
    )


async def converse(answers, whisper, voice, base_url, model, system_prompt, end_of_turn):
    sound = LocalAudioTransport(LocalAudioTransportParams(audio_in_enabled=True, audio_out_enabled=True))
    ears = WhisperSTTService(device="cpu", compute_type="int8", settings=WhisperSTTService.Settings(model=whisper))
    asked = OpenAILLMService.Settings(model=model, system_instruction=system_prompt)
    chat = OpenAILLMService(base_url=base_url, api_key="none", settings=asked)
    mouth = PiperTTSService(download_dir=Path(voice).parent, settings=PiperTTSService.Settings(voice=Path(voice).stem))
    history, warm = LLMContext(), asyncio.Event()
    user, assistant = LLMContextAggregatorPair(history, user_params=turn_taking(end_of_turn))
    stages = [sound.input(), ears, user, chat, mouth, sound.output(), assistant]
    worker = PipelineWorker(Pipeline(stages), idle_timeout_secs=None)

    @worker.event_handler("on_pipeline_started")
    async def started(*_):
        print(json.dumps("ready"), file=answers)

    @assistant.event_handler("on_assistant_turn_stopped")
    async def answered(*_):
        if not warm.is_set():
            warm.set()
            history.set_messages([])
            print(json.dumps("warm"), file=answers)

    runner = WorkerRunner()
    await runner.add_workers(worker)
    await runner.run()


if __name__ == "__main__":
    with os.fdopen(os.dup(1), "w", buffering=1) as answers:
        os.dup2(2, 1)
        asyncio.run(converse(answers, **json.loads(input())))
