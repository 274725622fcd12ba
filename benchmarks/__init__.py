"""Measurements. A module is one command, such as `python -m benchmarks.speed.upload`."""
