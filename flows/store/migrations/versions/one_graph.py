"""A dashboard's tiles hold the tables that they read, and a link holds its choices by answer."""

from collections.abc import Iterator
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "one_graph"
down_revision = "tool_results"

BATCH = 100
Json = dict[str, Any]

specs = sa.table(
    "specs", *(sa.column(name, sa.Text) for name in ("thread", "id", "message", "name")), sa.column("spec", sa.JSON)
)
links = sa.table("links", sa.column("id", sa.Text), sa.column("thread", sa.Text), sa.column("fixed", sa.JSON))


def upgrade() -> None:
    connection = op.get_bind()
    for row in _rows(specs, specs.c.thread, specs.c.id):
        if row.spec["form"] == "dashboard":
            connection.execute(specs.update().filter_by(thread=row.thread, id=row.id).values(spec=_holding(row.spec)))
    for row in _rows(links, links.c.id):
        fixed = dict(row.fixed)
        dashboards, by_answer = fixed.pop("dashboards"), dict[str, list[Json]]()
        known = sa.select(specs.c.id, specs.c.message, specs.c.name).filter_by(thread=row.thread)
        for widget in connection.execute(known.where(specs.c.id.in_(dashboards))):
            choices = dashboards[widget.id]["computed"].get("carried", [])
            is_set = choices and fixed["controls"].get(widget.id, {}).get("narrowed")
            about = {"id": widget.id, "name": widget.name, "choices": choices, "left": choices[0] if is_set else None}
            by_answer.setdefault(widget.message, []).append(about)
        fixed["carried"] = {message: list(_settings(found)) for message, found in by_answer.items()}
        connection.execute(links.update().filter_by(id=row.id).values(fixed=fixed))


def _rows(table: sa.TableClause, *key: sa.ColumnClause[str]) -> Iterator[sa.Row[Any]]:
    """A few at a time, since a spec may hold megabytes of rows."""
    query, last = sa.select(table).order_by(*key).limit(BATCH), ("",) * len(key)
    while rows := op.get_bind().execute(query.where(sa.tuple_(*key) > last)).all():
        yield from rows
        last = tuple(getattr(rows[-1], column.name) for column in key)


def _holding(spec: Json) -> Json:
    """The tables' versions were not kept, so the first move of a filter works the whole answer out again."""
    origins = spec["computed"]["origins"]
    for tile in spec["computed"]["tiles"]:
        held: Json = {
            f"FROM {name}": {"stamp": [origins[name], None, None]} for name in tile["reach"] if name in origins
        }
        tile["result"]["grid"]["held"] = held | {"#query": {"reads": list(held)}}
    return spec | {"computed": {key: spec["computed"][key] for key in ("fields", "tiles")}}


def _settings(dashboards: list[Json]) -> Iterator[Json]:
    """Each choice of one dashboard, with the answer's others as they were left."""
    for dashboard in dashboards:
        for choice in [None, *dashboard["choices"]]:
            chosen = [(other, choice if other is dashboard else other["left"]) for other in dashboards]
            yield {
                "inputs": {other["name"]: {"narrowed": shown["narrowed"]} for other, shown in chosen if shown},
                "specs": {other["id"]: {"shown": shown} for other, shown in chosen if shown},
            }
