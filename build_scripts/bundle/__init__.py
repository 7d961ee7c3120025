"""Builds the packaged binary."""
