"""What the gateway asks of the other services, and what they answer."""
