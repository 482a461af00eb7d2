"""The cluster shape on one Linux machine, with no containers."""
