"""OpenAI's client, set up for any server, and its errors in the user's words."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import urlsplit

import httpx2
import openai

from yuu_shell.sidecar.backends import transport
from yuu_shell.sidecar.faults import Faults
from yuu_shell.sidecar.reply import Reply


def connect(base_url: str, key: str) -> openai.AsyncOpenAI:
    # The client would send these, which often hold a key, to whatever server this is.
    os.environ.pop("OPENAI_CUSTOM_HEADERS", None)
    http = openai.DefaultAsyncHttpxClient(**transport.options(base_url))
    client = openai.AsyncOpenAI(
        base_url=base_url, api_key=key or "none", max_retries=0, timeout=transport.TIMEOUT, http_client=http
    )
    # Left set, these would send the environment's OpenAI account to whatever server this is.
    if urlsplit(base_url).hostname != "api.openai.com":
        client.organization = client.project = None
    # The client imports this on first use, which would otherwise be the first turn.
    _ = client.chat.completions
    return client


@contextmanager
def explained(faults: Faults, reply: Reply | None = None) -> Iterator[None]:
    try:
        yield
    except openai.APIStatusError as error:
        raise faults.answered(error.status_code, error.body, error.response.headers) from None
    except openai.APIConnectionError, httpx2.HTTPError:
        raise faults.lost(reply is not None and reply.begun) from None
    except openai.APIError as error:
        raise faults.answered(0, error.body or error.message, {}) from None
