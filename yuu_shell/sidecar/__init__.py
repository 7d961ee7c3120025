"""Runs the agents, as its own process."""
