"""Keeps the scene on disk."""
