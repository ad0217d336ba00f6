"""Where threads live: SQLite on one machine, PostgreSQL on many."""
