"""Turns a model's DuckDB query into another database's, allowing only known parts and the tables that it was given."""

import re
from collections.abc import Callable, Mapping
from itertools import count

import sqlglot
from sqlglot import exp
from sqlglot.optimizer.annotate_types import annotate_types
from sqlglot.optimizer.qualify import qualify
from sqlglot.optimizer.scope import Scope, traverse_scope

from sources.table import Table

_ALLOWED = frozenset(
    """
    Select From Join Where Group Having Order Ordered Limit Offset Distinct With CTE Subquery Union Intersect Except
    Table TableAlias Column Identifier Alias Star Literal Null Boolean Paren Tuple Var DataType DataTypeParam Interval
    Window WindowSpec Filter WithinGroup Qualify Rollup Cube GroupingSets Grouping
    And Or Not EQ NEQ GT GTE LT LTE Is In Between Like ILike Escape Exists NullSafeEQ NullSafeNEQ Case If Cast
    Add Sub Mul Div IntDiv Mod Neg Pow Abs Round Floor Ceil Sqrt Ln Exp Sign Greatest Least Coalesce Nullif
    Count CountIf Sum Avg Min Max Median PercentileCont PercentileDisc Stddev StddevSamp StddevPop Variance VariancePop
    Corr LogicalAnd LogicalOr GroupConcat
    RowNumber Rank DenseRank PercentRank CumeDist Ntile Lag Lead FirstValue LastValue
    Lower Upper Trim Length Substring Left Right Replace Concat DPipe StrPosition SplitPart
    CurrentDate CurrentTimestamp DateTrunc TimestampTrunc Extract Year Quarter Month Day Hour Minute TimeToStr DateDiff
    """.split()  # noqa: SIM905
)
_PARTS: dict[type, str] = {
    exp.Year: "YEAR",
    exp.Quarter: "QUARTER",
    exp.Month: "MONTH",
    exp.Day: "DAY",
    exp.Hour: "HOUR",
    exp.Minute: "MINUTE",
}
_numbers = count()


class Untranslatable(Exception):
    """Says what the database cannot be asked."""


def rows_of(table: Table) -> exp.Select:
    """A database table's columns, as c0, c1 and so on."""
    assert table.place
    cells = [exp.column(one.name, quoted=True) for one in table.columns]
    read = [exp.cast(cell, "text") if one.is_cast else cell for cell, one in zip(cells, table.columns, strict=True)]
    catalog, _, schema = (table.place.schema or "").rpartition(".")
    source = exp.table_(table.place.table, schema or None, catalog or None, quoted=True)
    return exp.select(*(cell.as_(f"c{at}") for at, cell in enumerate(read))).from_(source)


def translated(
    sql: str, types: Mapping[str, Mapping[str, str]], definition: Callable[[str], exp.Query], dialect: str
) -> exp.Query:
    """`types` has the columns of each table that may be named, and `definition` gives the query that stands for one."""
    try:
        tree = sqlglot.parse_one(sql, "duckdb")
        for node in tree.walk():
            node.comments = None
            if isinstance(node, exp.Anonymous) and node.name.lower() in ("hour", "minute", "date_part", "datepart"):
                *part, value = node.expressions
                node.replace(exp.Extract(this=exp.var((part[0] if part else node).name.upper()), expression=value))
        for node in tree.walk():
            _require_known(node)
        tree = annotate_types(
            qualify(_without_all(tree), dialect="duckdb", schema=dict(types)), dict(types), dialect="duckdb"
        )
        named = _tables(tree)
    except sqlglot.errors.SqlglotError as error:
        raise Untranslatable(str(error).partition("\n")[0]) from None
    if not isinstance(tree, exp.Query) or any(table.name not in types or table.db for table in named):
        raise Untranslatable("it reads something that is not one of the tables")
    for node in reversed(list(tree.walk())):
        _as_duckdb_means(node, dialect)
    for table in named:
        table.replace(definition(table.name).subquery(exp.to_identifier(table.alias_or_name, quoted=True)))
    return tree


def _require_known(node: exp.Expr) -> None:
    """Words that are written out as they are, such as an interval's, must be plain."""
    name = type(node).__name__
    if name not in _ALLOWED:
        raise Untranslatable(f"it uses {node.name if isinstance(node, exp.Anonymous) else name}")
    is_written_out = isinstance(node, exp.Var) or (
        isinstance(node, exp.Literal)
        and (node.arg_key == "unit" or isinstance(node.parent, exp.Interval | exp.DataTypeParam))
    )
    if is_written_out and not re.fullmatch(r"-?[\w .]+", node.name):
        raise Untranslatable(f"it uses {node.name!r} as a unit")
    if isinstance(node, exp.Table) and (not isinstance(node.this, exp.Identifier) or node.args.get("joins")):
        raise Untranslatable("it reads from a function, or from a join in brackets")


def _without_all(tree: exp.Expr) -> exp.Expr:
    """Spells out GROUP BY ALL and ORDER BY ALL."""
    for select in tree.find_all(exp.Select):
        places = [exp.Literal.number(at) for at in range(1, len(select.selects) + 1)]
        group, order = select.args.get("group"), select.args.get("order")
        sorts_all = order and isinstance(order.expressions[0].this, exp.Var)
        if (sorts_all or (group and group.args.get("all"))) and select.is_star:
            raise Untranslatable("it uses ALL with *")
        if group and group.args.get("all"):
            keys = [
                at.copy()
                for at, one in zip(places, select.selects, strict=True)
                if one.find(exp.Column) and not one.find(exp.AggFunc, exp.Window)
            ]
            select.set("group", exp.Group(expressions=keys) if keys else None)
        if order and sorts_all:
            order.set("expressions", [exp.Ordered(**order.expressions[0].args | {"this": at}) for at in places])
    return tree


def _tables(tree: exp.Expr) -> list[exp.Table]:
    """Those that are not the query's own WITH clauses, which get names that no table of a database has."""
    names = {id(one): exp.to_identifier(f"touchable_with_{next(_numbers)}") for one in tree.find_all(exp.CTE)}
    own: dict[int, exp.Identifier] = {}
    for scope in traverse_scope(tree):
        for table in scope.tables:
            source = None if table.db else scope.cte_sources.get(table.name)
            if isinstance(source, Scope) and (clause := source.expression.find_ancestor(exp.CTE)):
                own[id(table)] = names[id(clause)]
    for clause in tree.find_all(exp.CTE):
        clause.args["alias"].set("this", names[id(clause)])
    tables = list(tree.find_all(exp.Table))
    for table in (one for one in tables if id(one) in own):
        table.set("this", own[id(table)].copy())
    return [one for one in tables if id(one) not in own]


def _as_duckdb_means(node: exp.Expr, dialect: str) -> None:
    """Mends what sqlglot would hand over with another meaning, or in words that the database lacks."""
    if isinstance(node, exp.Div):
        node.set("safe", True)  # a division by zero gives no value
    elif part := _PARTS.get(type(node)):
        node.replace(exp.Extract(this=exp.var(part), expression=node.this))
    elif isinstance(node, exp.CountIf):
        node.replace(exp.Sum(this=exp.case().when(node.this, "1").else_("0")))
    elif isinstance(node, exp.Filter) and dialect != "postgres" and isinstance(node.this, exp.AggFunc):
        distinct = node.this.this if isinstance(node.this.this, exp.Distinct) else None
        for value in distinct.expressions if distinct else [node.this.this]:
            kept = exp.Literal.number(1) if isinstance(value, exp.Star) else value
            value.replace(exp.case().when(node.expression.this, kept))
        node.replace(node.this)
    elif isinstance(node, exp.Round) and node.args.get("decimals") and dialect == "postgres":
        node.set("this", exp.cast(node.this, "decimal"))
    elif isinstance(node, exp.Avg) and dialect == "tsql":  # it would average whole numbers to a whole number
        node.set("this", exp.cast(node.this, "double"))
    elif isinstance(node, exp.IntDiv) and dialect == "postgres":
        node.replace(exp.func("div", exp.cast(node.this, "decimal"), exp.cast(node.expression, "decimal")))
    elif isinstance(node, exp.Sub) and all(one.is_type("date") for one in (node.left, node.right)):
        if dialect != "postgres":
            node.replace(exp.DateDiff(this=node.left, expression=node.right, unit=exp.var("DAY")))
    elif (
        isinstance(node, exp.Add | exp.Sub)
        and node.left.is_type("date")
        and node.right.is_type(*exp.DataType.INTEGER_TYPES)
    ):
        if dialect != "postgres":
            node.set("expression", exp.Interval(this=node.right, unit=exp.var("DAY")))
    elif isinstance(node, exp.DateDiff) and not (
        node.text("unit").upper() == "DAY" and node.this.is_type("date") and node.expression.is_type("date")
    ):
        raise Untranslatable("it uses date_diff for more than the days between two dates")  # each counts in its own way
    elif isinstance(node, exp.TimeToStr) and not re.fullmatch(r"(%[YmdHMS]|[-/:. ])+", node.text("format")):
        raise Untranslatable("its strftime has more than numbers and separators")
    elif (
        isinstance(node, exp.DateTrunc | exp.TimestampTrunc)
        and dialect != "postgres"
        and node.text("unit").upper() == "WEEK"
    ):
        raise Untranslatable("it uses weeks, which start on another day there")
    elif isinstance(node, exp.DateTrunc | exp.TimestampTrunc) and dialect == "postgres" and node.this.is_type("date"):
        node.set("this", exp.cast(node.this, "timestamp"))  # it would take a date for a zoned time, which is slower
    elif isinstance(node, exp.Concat):  # DuckDB's passes over nulls
        node.set(
            "expressions",
            [exp.func("coalesce", exp.cast(one, "text"), exp.Literal.string("")) for one in node.expressions],
        )
