"""Ungraded practice on the library, spaced by FSRS."""
