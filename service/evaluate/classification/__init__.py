"""Testing a tree that answers classes. `regression/` has the same parts for quantities."""
