"""The service's answers as objects."""
