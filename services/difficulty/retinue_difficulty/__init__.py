"""How hard a case is, and which library cases look like it."""
