"""Plays whole years through the real rules, with made-up residents."""
