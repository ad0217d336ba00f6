"""Reading files into tables that queries can read."""
