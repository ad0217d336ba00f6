import pytest

from flows.models.local.engine import Engine

SMALLEST = "HuggingFaceTB/SmolLM2-135M-Instruct"


@pytest.fixture(scope="session")
def engine():
    return Engine(SMALLEST, 512)
