"""A ready programme to look around in."""
