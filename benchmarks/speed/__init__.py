"""How fast the builder and the service are, beside their peers."""
