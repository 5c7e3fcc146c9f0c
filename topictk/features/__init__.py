"""Ways to turn rows into vectors."""
