"""What a query says, and the DuckDB in which it runs."""
