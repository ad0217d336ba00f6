import asyncio
import json

import pytest

from flows.keyless.embedded import EmbeddedModel
from flows.models.base import Brief, Declined, Text
from renderers.language import language_of
from renderers.templates.template import builtin
from tests.flows.conftest import SMALLEST


@pytest.fixture(scope="session")
def embedded():
    return EmbeddedModel(SMALLEST)


@pytest.fixture
def arrange(embedded):
    """What the embedded model writes for a question in a form, or None if it declines."""

    def write(form, question, earlier=(), **fields):
        async def read():
            messages = [*earlier, {"role": "user", "content": question}]
            templates = {name: template for name, template in builtin().items() if template.form == form}
            brief = Brief(question, language_of(question), messages, form, **{"templates": templates, **fields})
            return "".join([piece.delta async for piece in embedded.write(brief) if isinstance(piece, Text)])

        try:
            return json.loads(asyncio.run(read()))
        except Declined:
            return None

    return write
