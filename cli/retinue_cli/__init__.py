"""The `retinue` command. It wires the services together, and imports them only when a command needs them."""
