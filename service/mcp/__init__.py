"""Checked widgets for an MCP host, which has a model of its own."""
