"""Which of several runs are better, which are equivalent, and which to prefer."""
