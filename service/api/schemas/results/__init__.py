"""What the service measures: metrics, curves, comparisons, evaluations, drift and gain tables."""
