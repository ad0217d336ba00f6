"""Spreadsheet formulas: parsed once, and run as the same JavaScript here and in a widget."""
