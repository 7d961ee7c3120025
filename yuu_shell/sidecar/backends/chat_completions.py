"""Streams a reply from any server that speaks OpenAI's Chat Completions."""

import re
from collections.abc import Callable, Sequence
from typing import Any
from urllib.parse import urlsplit

import httpx2
import openai

from yuu_shell.problem import Problem
from yuu_shell.scene.text import shorten
from yuu_shell.sidecar.backends.backend import TooLong, Usage
from yuu_shell.sidecar.profiles import Message

# A slow local server is silent while it reads a long prompt.
_TIMEOUT = httpx2.Timeout(300, connect=10)
_TOO_LONG = re.compile(r"context[ _](length|size|window)|too many tokens|prompt is too long", re.IGNORECASE)
_REMEDIES = {
    401: "Check the key in the variable that `api_key_env` names.",
    403: "Check that the key may use this model.",
    404: "Check `model` and `base_url` in config.toml.",
    429: "Wait a moment and retry, or check your plan's limits.",
}


class ChatCompletions:
    def __init__(self, base_url: str, key: str, name: str = "") -> None:
        """`name` is what messages call the server."""
        address = urlsplit(base_url)
        self._name, self._key = name or address.netloc.rpartition("@")[2], key
        nearby = address.hostname in ("127.0.0.1", "localhost", "::1")
        self.http = openai.DefaultAsyncHttpxClient(trust_env=not nearby)
        # Left unset, the client would send the environment's OpenAI account to whatever server this is.
        self._client = openai.AsyncOpenAI(
            base_url=base_url, api_key=key or "none", max_retries=0, timeout=_TIMEOUT, http_client=self.http
        )
        if address.hostname != "api.openai.com":
            self._client.organization = self._client.project = None

    async def stream(
        self, model: str, messages: Sequence[Message], write: Callable[[str], None], **options: Any
    ) -> Usage:
        usage, wrote, ending = Usage(), False, None
        wire: Any = [{"role": message.role, "content": message.content} for message in messages]
        try:
            async with await self._client.chat.completions.create(
                model=model, messages=wire, stream=True, stream_options={"include_usage": True}, extra_body=options
            ) as chunks:
                async for chunk in chunks:
                    for choice in chunk.choices or ():
                        ending = choice.finish_reason or ending
                        if choice.delta and (text := choice.delta.content or choice.delta.refusal):
                            wrote = wrote or not text.isspace()
                            write(text)
                    if counted := chunk.usage:
                        cached = counted.prompt_tokens_details and counted.prompt_tokens_details.cached_tokens
                        usage = Usage(counted.prompt_tokens or 0, cached or 0, counted.completion_tokens or 0)
        except (openai.APIError, httpx2.HTTPError) as error:
            raise self._explain(error, wrote) from error
        if ending == "content_filter":
            raise Problem(f"{self._name} withheld the reply, by its content filter. Put it another way.")
        if not wrote:
            raise Problem(f"{self._name} sent an empty reply. Retry, or check `base_url` and `model`.")
        if not ending:
            raise Problem(f"{self._name} broke off in the middle of the reply. Retry.")
        if ending == "length":
            write(" […]")
        return usage

    async def check(self) -> None:
        """That it can be reached and takes the key, at no cost. Not every server lists its models."""
        try:
            async with self._client:
                await self._client.models.with_raw_response.list(timeout=10)
        except openai.NotFoundError:
            pass
        except openai.APIError as error:
            raise self._explain(error, wrote=False) from error

    async def close(self) -> None:
        await self._client.close()

    def _explain(self, error: Exception, wrote: bool) -> Problem:
        if isinstance(error, openai.APITimeoutError | httpx2.TimeoutException):
            return Problem(f"{self._name} stopped answering. Check that it is running, and retry.")
        if not isinstance(error, openai.APIError) or isinstance(error, openai.APIConnectionError):
            lost = "broke off in the middle of the reply" if wrote else "could not be reached"
            return Problem(f"{self._name} {lost}. Check that it is running, and retry.")
        said = str(error.body.get("message", error.message) if isinstance(error.body, dict) else error.message)
        if not wrote and _TOO_LONG.search(said):
            return TooLong()
        said = shorten(" ".join((said.replace(self._key, "…") if self._key else said).split()), 300).rstrip(".")
        status = error.status_code if isinstance(error, openai.APIStatusError) else 0
        code = f" {status}" if status else ""
        return Problem(f"{self._name} answered with error{code}: {said}. {_REMEDIES.get(status, 'Retry.')}")
