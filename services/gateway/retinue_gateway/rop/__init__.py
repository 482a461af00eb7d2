"""Reviewing an infant's eyes for retinopathy of prematurity."""
