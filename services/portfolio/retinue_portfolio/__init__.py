"""Answers, OSCE checklists, grades and teaching files."""
