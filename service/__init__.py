"""Gaintree: a REST service that builds, stores and compares decision trees."""
