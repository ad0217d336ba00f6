"""Reads data files, as people save them, into typed tables.

One rule holds throughout: nothing is dropped or changed without evidence, and a `Note` says what was.
"""
