"""What a worker does with a run. The only part that knows DBOS."""
