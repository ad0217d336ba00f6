import pytest

from flows.keyless import rules
from flows.keyless.asked import Asked
from renderers.language import language_of


@pytest.fixture
def arrange():
    """The spec that the rules give for a question in a form, or None if they decline."""
    return lambda form, question, **fields: rules.answer(Asked(question, language_of(question), form, **fields)).spec
