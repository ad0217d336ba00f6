"""Runs an analysis block over some columns, as a turn would."""

from renderers.widget import Context, Source
from sources.catalog import Catalog
from tests.renderers.samples import answer, reasons


def over(language="en", **columns):
    rows = [list(row) for row in zip(*columns.values(), strict=True)]
    sources = {"t": Source(list(columns), rows)}
    return Context(sources, Catalog(sources), language=language)


def block(kind, sql="SELECT * FROM t", **options):
    lines = "".join(f"{key}: {value}\n" for key, value in options.items() if value)
    return f"```analysis\n# Test\ntype: {kind}\n{lines}{sql}\n```"


def analysed(kind, context, sql="SELECT * FROM t", **options):
    [(_, widget)] = answer(block(kind, sql, **options), context).widgets
    return widget


def refused(kind, context, sql="SELECT * FROM t", **options):
    return reasons(block(kind, sql, **options), context)


def groups(**values):
    return over(group=[name for name, own in values.items() for _ in own], value=sum(values.values(), []))  # noqa: RUF017


def warnings(widget):
    return " ".join(widget.compiled["warnings"])
