"""Lays out what the person gave, one module for each form. Nothing here supplies a fact or writes a formula."""
