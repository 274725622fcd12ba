"""From a table to a tree: criteria, split search, growing, pruning and gain tables."""
