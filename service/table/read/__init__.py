"""The two ways in: an upload becomes a table, and new rows become the cells that a tree reads."""
