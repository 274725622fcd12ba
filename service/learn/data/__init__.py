"""The training data in the form that kernels read."""
