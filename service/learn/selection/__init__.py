"""Choosing a criterion and options by cross-validation inside the training rows."""
