"""The database itself: connections, notifications, checks at the start, migrations and disk space."""
