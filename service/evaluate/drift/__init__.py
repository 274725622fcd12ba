"""Whether new rows are like those that a tree was trained on. Start at `measure.py`."""
