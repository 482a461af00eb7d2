"""Residents' work, kept by the portfolio and blinded here."""
