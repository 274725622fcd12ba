"""How fast trees are built, beside the peers."""
