"""Needs the `train` extra. Nothing that serves imports it."""
