"""Picks the resident for each patient, and the virtual case for each resident."""
