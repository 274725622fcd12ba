"""The tree under construction, the samples at each of its nodes, and how a split moves them."""
