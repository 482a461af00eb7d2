"""The teaching library."""
