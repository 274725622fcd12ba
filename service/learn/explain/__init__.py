"""Gain tables, and the reasons for the split of a node."""
