"""Coding agents, over the Agent Client Protocol. Each has a bridge, in a process of its own."""
