"""Starting, reading and comparing the work that the queue does: runs, experiments and evaluations."""
