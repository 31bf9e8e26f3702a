"""The only SQL: a small `Database` protocol, its two drivers, and the queries by subject."""
