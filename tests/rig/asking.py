from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager


@contextmanager
def asking(app, *arguments):
    """`yuu ask`, while the test does something else. Leaving waits for it."""
    with ThreadPoolExecutor(1) as terminal:
        yield terminal.submit(app.run, "ask", *arguments)
