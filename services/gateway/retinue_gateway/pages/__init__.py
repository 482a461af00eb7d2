"""Pages are rendered here. Their forms post to the REST API, so no action exists twice."""
