"""What one cell means: as text, a number, a date or a category."""
