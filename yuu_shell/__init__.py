"""Yuu, a desktop canvas for thinking aloud with AI agents."""

import os

__version__ = "0.1.0"

# onnxruntime reports to its makers unless this is set when it loads, and any of our processes may load it.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
