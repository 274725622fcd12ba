"""The steps that only regression trees have, before and after the builder."""
