"""Building one tree: the loop that grows it, and the Python code that runs the kernels."""
