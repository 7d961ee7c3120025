"""Yuu, a desktop canvas for thinking aloud with AI agents."""

__version__ = "0.1.0"
