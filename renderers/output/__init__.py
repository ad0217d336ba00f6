"""Checked widgets as pages, files and A2UI."""
