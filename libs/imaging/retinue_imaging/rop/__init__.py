"""Retinopathy of prematurity: what can be seen and measured in an infant's photographs."""
