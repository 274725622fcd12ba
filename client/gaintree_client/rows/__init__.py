"""The caller's rows on their way to the service, and predictions on their way back."""
