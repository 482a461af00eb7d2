"""Retinopathy of prematurity: what was found, what the doctor says, and what follows by rule."""
