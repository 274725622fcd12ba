"""How good a tree is: folds, metrics and comparison statistics."""
