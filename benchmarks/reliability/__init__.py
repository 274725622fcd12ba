"""Whether the service loses anything under failures and load."""
