from dataclasses import replace

from flows.prompting import prompts
from flows.prompting.brief import Brief
from renderers.templates.template import builtin

WITH_TABLES = Brief("How many?", "en", [], templates=builtin(), instructions="THE TABLES", has_tables=True)


def system(**changes):
    return prompts.chat(replace(WITH_TABLES, **changes))[0]["content"]


def test_all_up_to_the_end_of_the_sources_is_the_same_whatever_is_asked():
    others = [system(forms=("calculator",), question="20% tip on $50?"), system(forms=("scene", "chart"))]
    assert {text.partition("THE TABLES")[0] for text in others} == {system().partition("THE TABLES")[0]}


def test_a_question_that_the_router_takes_for_talk_is_still_put_to_the_tables():
    assert system(forms=("text", "map")) == system(forms=("table",)) and prompts.FROM_TABLES in system()
    assert prompts.FROM_TABLES not in system(has_tables=False) + system(forms=("text",), is_named=True)
