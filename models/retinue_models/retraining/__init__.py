"""Learning from the teaching library. Needs no training library."""
