"""The HTTP interface: one blueprint for each resource, with its schemas."""
