"""From a photograph to probabilities and an embedding."""
