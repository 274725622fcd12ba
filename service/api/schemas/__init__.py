"""What the endpoints take and answer. A `Query` is a query string, and a `Schema` is a JSON body."""
