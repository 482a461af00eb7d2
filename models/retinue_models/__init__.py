"""Data sets, training, and the shipped model."""

from pathlib import Path

SHIPPED_BUNDLE = Path(__file__).with_name("bundle")
