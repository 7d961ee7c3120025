"""First-run downloads: the host's runtime and the models."""
