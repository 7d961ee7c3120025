"""What is on the canvas and how it changes. Nothing here does I/O."""
