"""Making a grown tree smaller."""
