"""Small worked tables. They are installed with the service, whose calculator offers them."""
