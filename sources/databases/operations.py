"""Every operation that a database may be asked for, and the words that give DuckDB's result there.

A row has DuckDB's names for it, the families of its arguments and of its result, and then PostgreSQL's and MariaDB's
words. None means that the database is not asked. The first row that fits is used. The tests fail for a row that their
generated queries never use.

`any` arguments are brought to one family, and `ordered` ones too, with an enum as its rank. `moment` is a time on the
asker's clock, `count` a constant above zero, `sign` a constant of one character, and `months` a constant interval.
"""

from typing import NamedTuple

SAME = "same"
DAY = 86_400_000_000
"""MariaDB has no intervals, so it is given microseconds."""


class Operation(NamedTuple):
    names: str
    takes: str
    gives: str
    postgresql: str | None
    mariadb: str | None = SAME


def _start(period: str) -> str:
    return f"CAST(DATE_FORMAT({{0}}, '{period}') AS DATETIME(6))"


_STARTS = {
    "year": _start("%Y-01-01"),
    "quarter": _start("%Y-01-01") + " + INTERVAL QUARTER({0}) - 1 QUARTER",
    "month": _start("%Y-%m-01"),
    "week": _start("%Y-%m-%d") + " - INTERVAL WEEKDAY({0}) DAY",
    "day": _start("%Y-%m-%d"),
    "hour": _start("%Y-%m-%d %H:00:00"),
    "minute": _start("%Y-%m-%d %H:%i:00"),
}
_PARTS = {
    unit: (unit, f"{unit}({{0}})") for unit in ("year", "quarter", "month", "day", "hour", "minute", "second")
} | {
    "week": ("week", "WEEK({0}, 3)"),
    "dayofweek dow": ("dow", "DAYOFWEEK({0}) - 1"),
    "isodow": ("isodow", "WEEKDAY({0}) + 1"),
    "dayofyear doy": ("doy", "DAYOFYEAR({0})"),
    "isoyear": ("isoyear", "YEARWEEK({0}, 3) DIV 100"),
}
FORMATS = {"%Y": ("YYYY", "%Y"), "%y": ("YY", "%y"), "%m": ("MM", "%m"), "%d": ("DD", "%d"), "%H": ("HH24", "%H")}
FORMATS |= {"%M": ("MI", "%i"), "%S": ("SS", "%s"), "%b": ("Mon", "%b"), "%B": ("FMMonth", "%M"), "%a": ("Dy", "%a")}
FORMATS |= {"%A": ("FMDay", "%W"), "%G": ("IYYY", "%x"), "%V": ("IW", "%v")}
_INTERVAL = (
    """to_char({0}, 'YYYY "y" MM "mons" DD "d" HH24 "h" MI "m" ') || extract(microseconds FROM {0}) || ' us'""",
    f"CONCAT({{0}} DIV {DAY}, ' days ', {{0}} MOD {DAY}, ' us')",
)
_REAL = "IF(CAST(CONCAT({0}) AS FLOAT) = {0}, CONCAT({0}), CAST({0} AS DOUBLE))"
"""1.1 is read as 1.1, and not as 1.10000002."""
_LAST_DAY = "CASE WHEN isfinite({0}) THEN (date_trunc('month', {0}::timestamp) + '1 month -1 day')::date END"
_SPACES = " \u00a0\u1680\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))
_FROM = "CASE WHEN {1} < 0 THEN char_length({0}) + {1} + 1 ELSE {1} END"
_ITEMS = (
    "CASE json_typeof({0}::json) = 'array' WHEN true THEN json_array_length({0}::json) WHEN false THEN 0 END",
    "JSON_LENGTH({0}) * (JSON_TYPE({0}) = 'ARRAY')",
)
_LOWER = "lower(translate({0}, 'İΣ', 'iσ') COLLATE \"und-x-icu\")"
_CASED = "({0} COLLATE utf8mb4_unicode_520_ci)"
_SHIFTED = "CASE WHEN shift(1, {1}){over} = 1 THEN shift({0}, {1}){over} ELSE {2} END"
_HALF_AWAY = "CASE WHEN abs({0}) - floor(abs({0})) = 0.5 THEN {0} + sign({0}) / 2e0 ELSE round({0}) END"
_ROUNDED = "sign({0}) * floor(abs({0}) * 1e{1} + 0.5 + least(abs({0}) * 1e{1} * 2e-15, 1e-4)) / 1e{1}"
"""A mean of exactly 2.675 is held as a little less. It is still a half, as in the database's own client."""

_ROWS: list[tuple[str | None, ...]] = [
    # Reading a column whose type DuckDB lacks, or holds in another way. NaN and 0000-00-00 are no value.
    ("read_text read_uuid read_json", "any", "text", "CAST({0} AS text)", "CONVERT({0} USING utf8mb4)"),
    ("read_list", "any", "text", "CAST(to_jsonb({0}) AS text)", None),
    ("read_bytes", "any", "text", "encode({0}, 'hex')", "LOWER(HEX({0}))"),
    ("read_decimal", "any", "decimal", "NULLIF(CAST({0} AS numeric), 'NaN')", "{0} + 0"),
    ("read_double", "any", "double", "NULLIF({0}, 'NaN')", "{0}"),
    ("read_real", "any", "double", "NULLIF(CAST({0} AS text), 'NaN')", _REAL),
    ("read_date", "any", "any", "{0}", "IF(MONTH({0}) * DAY({0}) > 0, {0}, NULL)"),
    ("read_duration", "any", "interval", None, "CAST(TIME_TO_SEC({0}) * 1000000 AS SIGNED)"),
    # Each value leaves as text that DuckDB reads, so no driver changes it.
    ("send_zoned", "zoned", "text", "CAST({0} AS text)", "CONCAT({0}, '+00')"),
    ("send_interval", "interval", "text", *_INTERVAL),
    ("send", "any", "text", "CAST({0} AS text)", "CAST({0} AS CHAR)"),
    ("cast_int", "bool", "int", "CAST({0} AS int)", "{0}"),
    ("cast_int", "decimal", "int", "round({0})"),
    ("cast_int", "double", "int", "CAST({0} AS bigint)", "CAST(round({0}) AS SIGNED)"),
    ("cast_bool", "int", "bool", "{0} <> 0"),
    ("cast_decimal", "int", "decimal", "CAST({0} AS numeric)", "{0}"),
    ("cast_decimal", "double", "decimal", "CAST({0} AS numeric)", "CAST({0} AS DECIMAL(60, 15))"),
    ("cast_double", "int|decimal", "double", "{0}"),
    ("cast_text", "int|enum|date", "text", "CAST({0} AS text)", "CAST({0} AS CHAR)"),
    ("cast_date", "moment", "date", "CAST({0} AS date)"),
    ("cast_timestamp", "date", "timestamp", "CAST({0} AS timestamp)", "CAST({0} AS DATETIME(6))"),
    ("cast_timestamp", "zoned", "timestamp", "{0} AT TIME ZONE {zone}", "{0} + INTERVAL {offset} SECOND"),
    ("cast_zoned", "timestamp", "zoned", "{0} AT TIME ZONE {zone}", "{0} - INTERVAL {offset} SECOND"),
    *((sign, "any any", "bool", f"{{0}} {sign} {{1}}") for sign in ("=", "<>")),
    *((sign, "ordered ordered", "bool", f"{{0}} {sign} {{1}}") for sign in ("<", ">", "<=", ">=")),
    ("same", "any any", "bool", "{0} IS NOT DISTINCT FROM {1}", "{0} <=> {1}"),
    ("is_null", "any", "bool", "{0} IS NULL"),
    ("not", "bool", "bool", "NOT {0}"),
    ("if", "bool any any", "any", "CASE WHEN {0} THEN {1} ELSE {2} END"),
    ("coalesce", "any any", "any", "COALESCE({0}, {1})"),
    ("greatest", "ordered ordered", "any", "GREATEST({0}, {1})", "COALESCE(GREATEST({0}, {1}), {0}, {1})"),
    ("least", "ordered ordered", "any", "LEAST({0}, {1})", "COALESCE(LEAST({0}, {1}), {0}, {1})"),
    *(
        (sign, "int int", "int", f"({{0}} + 0::bigint) {sign} {{1}}", f"CAST({{0}} AS DECIMAL(38)) {sign} {{1}}")
        for sign in "+-*"
    ),
    *((sign, f"{kind} {kind}", kind, f"{{0}} {sign} {{1}}") for kind in ("decimal", "double") for sign in "+-*"),
    ("//", "int int", "int", "div({0}, NULLIF({1}, 0))", "CAST({0} AS DECIMAL(38)) DIV CAST({1} AS DECIMAL(38))"),
    ("/ //", "double double", "double", "{0} / NULLIF({1}, 0)"),
    *(("% mod", f"{kind} {kind}", kind, "mod({0}, NULLIF({1}, 0)) + 0") for kind in ("int", "decimal")),
    ("-", "int|decimal|double", "any", "0 - {0}"),
    ("abs", "int|decimal|double", "any", "abs({0})"),
    ("sign", "int|decimal|double", "int", "CAST(sign({0}) AS int)"),
    ("round", "int|decimal", "any", "round({0}, 0)"),
    ("round", "int|decimal digits", "any", "round({0}, {1})"),
    ("round", "double", "double", _HALF_AWAY),
    ("round", "double places", "double", _ROUNDED),
    ("round", "double digits", "double", f"({_HALF_AWAY.replace('{0}', '({0} / {tens})')}) * {{tens}}"),
    ("floor", "decimal|double", "any", "floor({0})"),
    ("ceil ceiling", "decimal|double", "any", "ceil({0})"),
    ("trunc", "int|decimal|double", "any", "trunc({0} + 0.0)", "truncate({0}, 0)"),
    ("sqrt", "double", "double", "sqrt({0})"),
    ("ln", "double", "double", "ln({0})"),
    ("log10 log", "double", "double", "log10({0})"),
    ("exp", "double", "double", "exp({0})"),
    ("power pow ** ^", "double double", "double", "power({0}, {1})"),
    ("||", "text text", "text", "{0} || {1}", "CONCAT({0}, {1})"),
    ("lower lcase", "text", "text", _LOWER, f"LOWER{_CASED}"),
    (
        "upper ucase",
        "text",
        "text",
        "upper(replace({0}, 'ß', 'ẞ') COLLATE \"und-x-icu\")",
        f"REPLACE(UPPER{_CASED}, 'ß', 'ẞ')",
    ),
    ("ltrim", "text", "text", f"ltrim({{0}}, '{_SPACES}')", f"REGEXP_REPLACE({{0}}, '^[{_SPACES}]+', '')"),
    ("rtrim", "text", "text", f"rtrim({{0}}, '{_SPACES}')", f"REGEXP_REPLACE({{0}}, '[{_SPACES}]+\\\\z', '')"),
    ("length len char_length", "text", "int", "char_length({0})"),
    ("length len array_length", "list", "int", "json_array_length({0}::json)", None),
    ("json_array_length", "text", "int", *_ITEMS),
    ("strpos instr position", "text text", "int", "POSITION({1} IN {0})"),
    ("contains", "text text", "bool", "POSITION({1} IN {0}) > 0"),
    ("starts_with prefix", "text text", "bool", "left({0}, char_length({1})) = {1}"),
    ("ends_with suffix", "text text", "bool", "right({0}, char_length({1})) = {1}"),
    ("left", "text int", "text", "left({0}, {1}::int)", "LEFT({0}, IF({1} < 0, char_length({0}) + {1}, {1}))"),
    ("right", "text int", "text", "right({0}, {1}::int)", "RIGHT({0}, IF({1} < 0, char_length({0}) + {1}, {1}))"),
    ("substring substr", "text int", "text", f"substr({{0}}, ({_FROM})::int)", f"SUBSTR({{0}}, GREATEST({_FROM}, 1))"),
    (
        "substring substr",
        "text int int",
        "text",
        f"substr({{0}}, ({_FROM} + least({{2}}, 0))::int, abs({{2}})::int)",
        f"SUBSTR(LEFT({{0}}, {_FROM} + GREATEST({{2}}, 0) - 1), GREATEST({_FROM} + LEAST({{2}}, 0), 1))",
    ),
    ("replace", "text text text", "text", "replace({0}, {1}, {2})"),
    (
        "split_part",
        "text sign count",
        "text",
        "split_part({0}, {1}, {2})",
        "SUBSTRING_INDEX(SUBSTRING_INDEX(CONCAT({0}, REPEAT({1}, {2})), {1}, {2}), {1}, -1)",
    ),
    ("~~", "text text", "bool", "{0} LIKE {1} ESCAPE ''", "{0} LIKE REPLACE({1}, '!', '!!') ESCAPE '!'"),
    ("isfinite", "double", "bool", "abs({0}) < 'Infinity'", "{0} = {0}"),
    ("isfinite", "date|timestamp|zoned", "bool", "isfinite({0})", "{0} = {0}"),
    *((name, "time", "int", f"extract({name} FROM {{0}})", None) for name in ("hour", "minute")),
    ("day", "interval", "int", "extract(day FROM {0})", f"{{0}} DIV {DAY}"),
    ("hour", "interval", "int", "extract(hour FROM {0})", f"{{0}} MOD {DAY} DIV 3600000000"),
    ("minute", "interval", "int", "extract(minute FROM {0})", "{0} MOD 3600000000 DIV 60000000"),
    *(
        (name, "moment", "int", f"CASE WHEN isfinite({{0}}) THEN floor(extract({field} FROM {{0}})) END", mariadb)
        for name, (field, mariadb) in _PARTS.items()
    ),
    ("epoch", "interval", "double", "extract(epoch FROM {0})", "{0} / 1e6"),
    (
        "epoch",
        "date|timestamp|zoned",
        "double",
        "CASE WHEN isfinite({0}) THEN extract(epoch FROM {0}) END",
        "TIMESTAMPDIFF(MICROSECOND, '1970-01-01', {0}) / 1e6",
    ),
    *(
        (f"start_{unit}", "timestamp", "timestamp", f"date_trunc('{unit}', {{0}})", how)
        for unit, how in _STARTS.items()
    ),
    (
        "strftime",
        "moment text",
        "text",
        "COALESCE(to_char({0}, {1}), CAST({0} AS text))",
        "DATE_FORMAT({0}, {1}, 'en_US')",
    ),
    ("last_day", "date", "date", _LAST_DAY, "LAST_DAY({0})"),
    (
        "make_date",
        "int int int",
        "date",
        "make_date({0}::int, {1}::int, {2}::int)",
        "CAST(CONCAT({0}, '-', {1}, '-', {2}) AS DATE)",
    ),
    ("to_days", "int", "interval", "make_interval(days => {0}::int)", f"{{0}} * {DAY}"),
    ("-", "date date", "int", "{0} - {1}", "DATEDIFF({0}, {1})"),
    *((sign, "date int", "date", f"{{0}} {sign} {{1}}::int", f"{{0}} {sign} INTERVAL {{1}} DAY") for sign in "+-"),
    *((sign, "timestamp months", "timestamp", None, f"{{0}} {sign} INTERVAL {{1}} MONTH") for sign in "+-"),
    ("+", "timestamp interval", "timestamp", "{0} + {1}", "{0} + INTERVAL {1} MICROSECOND"),
    ("-", "timestamp interval", "timestamp", "{0} - {1}", "{0} - INTERVAL {1} MICROSECOND"),
    *((sign, "zoned interval", "zoned", f"{{0}} {sign} {{1}}", None) for sign in "+-"),
    *(
        ("-", f"{kind} {kind}", "interval", "{0} - {1}", "TIMESTAMPDIFF(MICROSECOND, {1}, {0})")
        for kind in ("timestamp", "zoned")
    ),
    # What has no place for {over} cannot be a window, and what has none for {distinct} or {order} takes neither.
    ("count", "any", "int", "count({distinct}{0}){over}"),
    *(("sum", kind, kind, "sum({distinct}{0}){over}") for kind in ("int", "decimal", "double")),
    ("avg mean", "int|decimal|double", "double", "avg({0}){over}"),
    ("avg mean", "interval", "interval", "avg({0}){over}", "TRUNCATE(avg({0}){over}, 0)"),
    ("min", "ordered", "any", "min({0}){over}"),
    ("max", "ordered", "any", "max({0}){over}"),
    ("count_if countif", "bool", "int", "sum(CAST({0} AS int)){over}"),
    ("bool_and", "bool", "bool", "bool_and({0})", "min({0})"),
    ("bool_or", "bool", "bool", "bool_or({0})", "max({0})"),
    ("stddev stddev_samp", "double", "double", "stddev_samp({0}){over}"),
    ("stddev_pop", "double", "double", "stddev_pop({0}){over}"),
    ("variance var_samp", "double", "double", "var_samp({0}){over}"),
    ("var_pop", "double", "double", "var_pop({0}){over}"),
    ("corr", "double double", "double", "corr({0}, {1})", None),
    ("median", "double", "double", "percentile_cont(0.5) WITHIN GROUP (ORDER BY {0})", None),
    ("quantile_cont", "double double", "double", "percentile_cont({1}) WITHIN GROUP (ORDER BY {0})", None),
    (
        "string_agg group_concat listagg",
        "text word",
        "text",
        "string_agg({distinct}{0}, {1}{order})",
        "GROUP_CONCAT({distinct}{0}{order} SEPARATOR {1})",
    ),
    *((name, "", "int", name + "(){over}") for name in ("row_number", "rank", "dense_rank")),
    *((name, "", "double", name + "(){over}") for name in ("percent_rank", "cume_dist")),
    ("ntile", "count", "int", "ntile({0}){over}"),
    *((name, "any", "any", name + "({0}){over}") for name in ("lag", "lead", "first_value", "last_value")),
    *((name, "any count", "any", name + "({0}, {1}){over}") for name in ("lag", "lead")),
    *((name, "any count any", "any", _SHIFTED.replace("shift", name)) for name in ("lag", "lead")),
]
OPERATIONS = [Operation(*row) for row in _ROWS]  # type: ignore[arg-type]
