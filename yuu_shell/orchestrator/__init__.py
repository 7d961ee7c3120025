"""Takes a thought from the microphone or the keyboard to a reply."""
