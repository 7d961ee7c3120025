"""The loopback dictation origin: audio in, words out. Runs as its own process."""
