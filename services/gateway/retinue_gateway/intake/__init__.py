"""How photographs arrive, and how their identifiers leave."""
