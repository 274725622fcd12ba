"""Deciding the type of each raw column, and parsing its numbers or dates."""
