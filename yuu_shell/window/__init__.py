"""Shows the canvas: its server, its pages and the host."""
