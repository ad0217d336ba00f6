"""CI runs no benchmark, so a move or a rename could break one unseen."""

import importlib

import pytest

from bench.__main__ import LONG, SPEED


@pytest.mark.parametrize("name", SPEED + LONG)
def test_each_benchmark_can_be_started(name):
    assert callable(importlib.import_module(f"bench.{name}").main)
