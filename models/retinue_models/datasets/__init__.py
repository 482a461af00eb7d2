"""Labelled photographs, however they were laid out."""
