"""Visits, as the clinic's staff see and validate them."""
