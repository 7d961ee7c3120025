"""A conversation's plan: its document, history, threads, board, file and folder, and what its agent is told."""
