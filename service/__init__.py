"""Meets the outside: HTTP routes, auth, limits, MCP, the command line and settings."""
