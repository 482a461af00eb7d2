"""Measures a bundle, and writes its model card. Needs no training library."""
