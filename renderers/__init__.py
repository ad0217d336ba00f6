"""Spec in, checked widget out."""
