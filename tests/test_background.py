import asyncio

import pytest

from yuu_shell.background import joined


async def test_a_task_outlives_its_waiter_and_then_fails_without_a_word_in_the_log(caplog):
    task = asyncio.get_running_loop().create_future()
    with pytest.raises(TimeoutError):
        async with asyncio.timeout(0):
            await joined(task)

    asyncio.get_running_loop().call_soon(task.set_exception, OSError("gone"))

    with pytest.raises(OSError, match="gone"):
        await joined(task)
    assert not caplog.records
