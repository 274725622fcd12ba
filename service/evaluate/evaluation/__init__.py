"""Stored trees on one labelled dataset: their metrics, their drift, and which of them is better."""
