"""Testing a tree that answers quantities. `classification/` has the same parts for classes."""
