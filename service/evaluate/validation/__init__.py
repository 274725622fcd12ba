"""A run's metrics: from folds of its own dataset, or from a test dataset."""
