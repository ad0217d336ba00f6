"""Seeded queries over the awkward tables. Each has one right result: no tie decides a row, and no noise a digit.

`<int>` stands for any expression of that sort. In `«a¦b»`, Touchable is asked `a` and plain DuckDB `b`, which spells
out what the docs say that `a` means. A line that starts with `!` is for PostgreSQL alone.
"""

import random
import re

LEAVES = {
    "int": "s.qty; s.shop; s.id; s.qty",
    "decimal": "s.price; s.fee",
    "double": "s.rate; s.cost",
    "float": "s.weight; s.rate",
    "text": "s.name; s.region; s.code; s.name; s.token; s.mark",
    "enum": "s.level",
    "bool": "(s.paid = true); (s.qty > 2)",
    "date": "s.day",
    "far": "s.ends",
    "timestamp": "s.sold",
    "zoned": "s.seen",
    "interval": "s.took",
    "number": "<int>; <decimal>; <double>",
    "moment": "<date>; <timestamp>; <zoned>",
    "any": "<int>; <decimal>; <float>; <text>; <text>; <enum>; <bool>; <date>; <far>; <timestamp>; <zoned>; <interval>",
    "key": "s.region; s.level; s.shop; s.name; s.paid; s.opens; <any>",
}
WORDS = {
    "n": "0; 1; 2; 3; -1; -2; 7; -10",
    "count": "1; 2; 3",
    "digits": "0; 1; 2; 2; -1",
    "word": r"'East'; 'east'; 'zurich'; 'É'; ''; 'it''s'; 'a\b'; '서울'; '-'; 'e'; '😀'",
    "pattern": r"'E%'; '%st'; '_a%'; 'a\b'; '%\%'; 'a_b!'; '%ü%'; 'é%'; '_'",
    "compare": "=; <>; <; >; <=; >=",
    "unit": "year; quarter; month; week; day; hour; minute",
    "span": "year; quarter; month; week; day; hour; minute; second",
    "part": "year; quarter; month; week; day; hour; minute; second; dayofweek; isodow; dayofyear; isoyear",
    "format": "'%Y-%m'; '%Y-%m-%d %H:%M:%S'; '%d/%m/%y'; '%b %Y'; '%A, %B'; '%a'; '%G-W%V'; '%Y년 %m월'",
    "step": "INTERVAL 1 MONTH; INTERVAL 1 YEAR; INTERVAL 45 DAY; INTERVAL '90 minutes'",
    "way": "; DESC; NULLS FIRST; DESC NULLS FIRST; ASC NULLS LAST",
    "join": "JOIN; LEFT JOIN; RIGHT JOIN; FULL JOIN",
    "set": "UNION; UNION ALL; INTERSECT; EXCEPT; INTERSECT ALL; EXCEPT ALL",
    "frame": "; ROWS BETWEEN 2 PRECEDING AND CURRENT ROW; ROWS BETWEEN 1 PRECEDING AND 1 FOLLOWING;"
    "ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING; RANGE BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING",
}
GRAMMAR = {
    "int": """
        (<int> + <int>); (<int> - <int>); (<int> * <n>); (s.cents * s.qty); (<int> // <int>); (<int> % <int>); (- <int>)
        abs(<int>); sign(<number>); round(<int>, <digits>); round(<int>); <decimal>::BIGINT; <double>::BIGINT
        <bool>::INT
        length(<text>); strpos(<text>, <word>); <part>(<moment>); extract(<part> FROM <moment>); year(<far>)
        month(<far>)
        (<date> - <date>); date_diff('<span>', <moment>, <moment>); date_diff('<span>', <date>, <date>)
        date_diff('<span>', <timestamp>, <timestamp>); date_diff('day', <date>, <far>); hour(s.opens); minute(s.opens)
        extract(day FROM <timestamp> - <timestamp>); hour(<interval>); minute(<interval>)
        coalesce(<int>, <n>); nullif(<int>, <n>); greatest(<int>, <int>, <n>); least(<int>, <int>)
        if(<bool>, <int>, NULL)
        CASE <text> WHEN <word> THEN 1 WHEN <word> THEN <int> END; (SELECT count(*) FROM shops h WHERE h.id < s.shop)
    """,
    "decimal": """
        (<decimal> + <decimal>); (<decimal> - <int>); (<decimal> * <int>); (s.price * 1.15); (<decimal> % 2)
        (- <decimal>)
        round(<decimal>); round(<decimal>, <digits>); floor(<decimal>); ceil(<decimal>); trunc(<decimal>)
        abs(<decimal>)
        <decimal>::DECIMAL(30,1); <int>::DECIMAL(30,2); <float>::DECIMAL(30,2); coalesce(s.price, 0.125)
        greatest(<decimal>, <int>)
        CASE WHEN <bool> THEN <decimal> ELSE <int> END; (SELECT max(budget) FROM shops h WHERE h.region = s.region)
    """,
    "double": """
        (<double> + <double>); (<double> - <int>); (<double> * <n>); (<int> / 2); (- <double>); abs(<double>)
        <int>::DOUBLE
        round(<float>); round(<int> / 2); floor(<float>); ceil(<float>); trunc(<float>); least(<double>, <double>)
    """,
    "float": """
        <double>; (<number> / <number>); (<decimal> // 2); (<double> // <int>); (<float> * 3)
        «round¦round_as_written»(<float>, <digits>); «round¦round_as_written»(<int> / <int>, <count>)
        round(<float>, -1)
        sqrt(abs(<float>)); epoch(<interval>); epoch(<moment>); power(<int>, 2)
        (extract(epoch FROM <timestamp> - <timestamp>) / 3600); coalesce(<float>, 0.5); <decimal>::DOUBLE
    """,
    "noisy": "ln(abs(<float>) + 1); log10(abs(<number>) + 1); exp(sign(<number>)); power(abs(<float>), 0.5)",
    "text": """
        upper(<text>); lower(<text>); trim(<text>); ltrim(<text>); rtrim(<text>); left(<text>, <n>); right(<text>, <n>)
        substring(<text>, <n>); substring(<text>, <n>, <count>); substr(<text>, <count>, <n>)
        replace(<text>, <word>, <word>)
        (<text> || <text>); (<text> || <int>); concat(<text>, ' ', <int>, <enum>); split_part(<text>, '-', <count>)
        strftime(<moment>, <format>); strftime(<far>, '%Y-%m'); dayname(<moment>); monthname(<far>); <enum>::VARCHAR
        <date>::VARCHAR; <int>::TEXT; coalesce(<text>, 'none'); coalesce(<enum>, 'low'); nullif(<text>, <word>)
        greatest(<text>, <text>); CASE WHEN <bool> THEN 'Yes' WHEN <bool> THEN 'yes' ELSE <text> END
        (SELECT region FROM shops h WHERE h.id >= s.shop ORDER BY opened <way>, id LIMIT 1)
    """,
    "enum": "CASE WHEN <bool> THEN <enum> END; greatest(s.level, <enum>)",
    "bool": """
        (<number> <compare> <number>); (<text> <compare> <text>); (<text> <compare> <word>); (s.weight = 1.1)
        (<moment> <compare> <moment>); (<moment> <compare> '2025-01-05'); (<far> <compare> DATE '2025-01-01')
        (<interval> <compare> INTERVAL 10 HOUR); (s.opens <compare> '09:00:00'); (s.fee <compare> 900)
        (<enum> = 'high')
        (s.level <compare> «'medium'¦'medium'::ENUM('low', 'medium', 'high')»); (<enum> <compare> <enum>); (<int> = '3')
        (<bool> AND <bool>); (<bool> OR <bool> OR <bool>); (NOT <bool>); (<any> IS NULL); (<any> IS NOT NULL)
        (<bool> IS TRUE)
        (<text> IS DISTINCT FROM <text>); (<int> IS NOT DISTINCT FROM <int>); (<int> BETWEEN <n> AND <int>)
        <int>::BOOLEAN
        (<text> IN (<word>, <word>)); (<int> NOT IN (<n>, <int>)); (<date> BETWEEN '2024-12-30' AND current_date)
        (<text> LIKE <pattern>); (<text> NOT LIKE <pattern>); (<text> ILIKE <pattern>); (<text> NOT ILIKE <pattern>)
        contains(<text>, <word>); starts_with(<text>, <word>); ends_with(<text>, <word>); isfinite(<far>)
        (<text> IN (SELECT region FROM shops)); (<int> NOT IN (SELECT id FROM shops ORDER BY budget <way>, id LIMIT 3))
        EXISTS (FROM shops h WHERE h.id = s.shop AND h.opened < <date>); (<decimal> > (SELECT avg(budget) FROM shops))
        (s.region = 'Ea' || chr(0) || 'st'); isfinite(<number>)
    """,
    "date": """
        (<date> + <n>); (<date> - <count>); <timestamp>::DATE; <zoned>::DATE; last_day(<date>); least(<date>, <date>)
        date_trunc('<unit>', <moment>)::DATE; coalesce(<date>, DATE '2025-01-01'); make_date(year(<date>), <count>, 1)
    """,
    "far": "greatest(<far>, <date>); date_trunc('month', <far>)::DATE; "
    "last_day(<far>); (<far> + 1); coalesce(<far>, <date>)",
    "timestamp": """
        date_trunc('<unit>', <timestamp>); date_trunc('<unit>', <date>); (<timestamp> + <step>); (<timestamp> - <step>)
        (<date> + <step>); (<date> - <step>); (<timestamp> + s.took); <zoned>::TIMESTAMP; <date>::TIMESTAMP
        (<zoned> AT TIME ZONE 'Europe/Berlin'); coalesce(<timestamp>, <date>); (<date> + INTERVAL (s.qty) DAY)
    """,
    "zoned": """
        date_trunc('<unit>', <zoned>); <timestamp>::TIMESTAMPTZ; <date>::TIMESTAMPTZ
        (<timestamp> AT TIME ZONE 'Europe/Berlin')
        greatest(<zoned>, TIMESTAMPTZ '2025-01-01 00:00:00+09')
        (<zoned> + INTERVAL 3 DAY); (<zoned> - INTERVAL 1 WEEK); (<zoned> - INTERVAL 1 MONTH)
        ! (<zoned> + <step>); (<zoned> - <step>)
    """,
    "interval": """
        (<timestamp> - <timestamp>); (<timestamp> - <date>); coalesce(<interval>, <interval>)
        «(s.seen - date_trunc('year', s.seen))¦(timezone('UTC', s.seen) - timezone('UTC', date_trunc('year', s.seen)))»
    """,
    "exact": """
        count(*); count(<any>); count(DISTINCT <any>); sum(<int>); sum(<decimal>); sum(<double>); sum(DISTINCT <int>)
        min(<ordered>); max(<ordered>); count_if(<bool>); bool_and(<bool>); bool_or(<bool>); sum(s.cents * s.qty)
        count(*) FILTER (WHERE <bool>); sum(<decimal>) FILTER (<bool>); (sum(<int>) / count(<any>))
        «round¦round_as_written»(avg(<int>), 1); «round¦round_as_written»(avg(<decimal>), 2)
        (max(<date>) - min(<date>)); (max(s.seen::DATE) - min(s.seen::DATE))
        string_agg(<text>, ', ' ORDER BY <any> <way>, s.id); sum(<bool>)
        string_agg(DISTINCT s.name, '|' ORDER BY s.name)
        «round¦round_as_written»(100.0 * sum(<int>) / sum(sum(s.qty)) OVER (), 1)
    """,
    "measure": """
        <exact>; <exact>; avg(<int>); avg(<decimal>); avg(<float>); sum(s.weight); avg(<interval>); sum(<noisy>)
        stddev(<number>); stddev_pop(<number>); variance(<number>); var_pop(<number>)
        rank() OVER (ORDER BY count(*) <way>)
        ! corr(s.id, s.id * s.rate)
    """,
    "ordered": "<int>; <decimal>; <float>; <text>; <enum>; <far>; <timestamp>; <zoned>; <interval>",
    "over": "ORDER BY <any> <way>, s.id; PARTITION BY <key> ORDER BY <any> <way>, s.id",
    "window": """
        row_number() OVER (<over>); rank() OVER (ORDER BY <any> <way>)
        dense_rank() OVER (PARTITION BY <key> ORDER BY <any>)
        percent_rank() OVER (<over>); cume_dist() OVER (ORDER BY <any>); ntile(<count>) OVER (<over>)
        lag(<any>) OVER (<over>)
        lead(<any>) OVER (<over>); lag(<int>, <count>) OVER (<over>); lead(<text>, <count>) OVER (<over>)
        lag(<int>, <count>, 0.5) OVER (<over>); lead(<decimal>, <count>, 0) OVER (<over>)
        count(*) OVER (PARTITION BY <key>)
        first_value(<any>) OVER (<over> <frame>); last_value(<any>) OVER (<over> <frame>)
        sum(<number>) OVER (<over> <frame>)
        avg(<number>) OVER (<over> <frame>); stddev(<number>) OVER (PARTITION BY <key>)
        max(<ordered>) OVER (<over> <frame>); min(<ordered>) OVER (PARTITION BY <key>)
        (<decimal> / sum(<decimal>) OVER ()); sum(<int>) FILTER (<bool>) OVER (ORDER BY <key>)
        count(<any>) OVER (<over> <frame>)
    """,
    "where": "; ; WHERE <bool>",
}
QUERIES = """
    SELECT s.id, <any>, <any>, <any>, <noisy> FROM sales s <where>
    SELECT s.id, <int>, <int>, <text>, <bool> FROM sales s
    SELECT s.id, <float>, <decimal>, <timestamp>, <bool> FROM sales s
    SELECT s.id, <any> AS v FROM sales s <where> ORDER BY v <way>, 1 LIMIT 20 OFFSET <count>
    SELECT s.id FROM sales s WHERE <bool> ORDER BY <any> <way>, s.id DESC
    SELECT <measure>, <measure>, <measure> FROM sales s <where>
    SELECT <key> AS k, <measure>, <measure> FROM sales s <where> GROUP BY ALL
    SELECT <key> AS k, <key> AS l, <exact> AS m FROM sales s GROUP BY 1, l HAVING count(*) > 1 ORDER BY ALL <way>
    SELECT <key> AS k, <exact> AS m FROM sales s <where> GROUP BY k ORDER BY m <way>, k LIMIT 5
    SELECT upper(region) AS region, sum(qty) AS qty, sum(<int>) FROM sales s GROUP BY region HAVING qty > 3
    SELECT qty * 2 AS twice, twice + <int> AS more, -id AS id FROM sales s WHERE twice > <n> AND id > 5 ORDER BY id
    SELECT year(day) + 1, day IS NULL, <measure> FROM sales s GROUP BY year(day), day IS NULL
    SELECT <decimal> > (SELECT avg(price) FROM sales) AS above, <measure> FROM sales s GROUP BY ALL
    SELECT shop, (SELECT region FROM shops h WHERE h.id = s.shop), <measure> FROM sales s GROUP BY shop
    SELECT s.id, (SELECT count(*) FROM sales t WHERE t.region = s.region), <bool> FROM sales s
    SELECT s.id, <part>(<moment>), <part>(<zoned>), date_trunc('<unit>', <moment>), <window> FROM sales s
    SELECT s.id, <window>, <window>, <window> FROM sales s <where>
    SELECT s.id, <any> FROM sales s <where> QUALIFY row_number() OVER (<over>) <= <count>
    SELECT s.id, rank() OVER (PARTITION BY <key> ORDER BY <any> <way>) AS r FROM sales s QUALIFY r = 1 ORDER BY 1 \
        LIMIT 4
    SELECT region, level, sum(<int>) AS n FROM sales s GROUP BY 1, 2 QUALIFY rank() OVER (PARTITION BY region ORDER \
        BY n) = 1
    SELECT DISTINCT ON (<key>) s.id, <any> FROM sales s <where> ORDER BY <any> <way>, s.id
    SELECT DISTINCT ON (region) region, day, id FROM sales s ORDER BY region <way>, day DESC, id LIMIT <count>
    SELECT DISTINCT <key>, <key> FROM sales s <where> ORDER BY 2 <way>, 1
    SELECT s.id, h.id, <any>, h.budget FROM sales s <join> shops h ON h.id = s.shop AND <bool>
    SELECT region, count(h.id), <measure> FROM sales s <join> shops h USING (region) GROUP BY ALL
    SELECT * FROM (SELECT id, region, 1 AS one FROM shops) a <join> (SELECT <int> AS id, <any> FROM sales s) b USING \
        (id)
    SELECT h.*, s.id FROM shops h, sales s WHERE h.region = s.region AND <bool>
    SELECT s.id FROM sales s SEMI JOIN shops h ON h.region = s.region AND <bool>
    SELECT s.id FROM sales s ANTI JOIN shops h ON h.id = <int>
    SELECT s.id, g.target FROM sales s <join> goals g ON g.region = s.region AND g.since < <moment>
    SELECT v.n, s.id FROM (VALUES (1, 'East'), (2.5, NULL)) v(n, region) <join> sales s ON s.region = v.region
    SELECT m, count(s.id) FROM generate_series(1, 12) t(m) LEFT JOIN sales s ON month(<moment>) = m GROUP BY m
    SELECT * EXCLUDE (name) FROM sales s WHERE <bool> ORDER BY id
    SELECT * FROM (SELECT s.id, <any> AS v FROM sales s ORDER BY <any> <way>, s.id) LIMIT 7
    WITH t(a, b) AS (SELECT s.id, <any> FROM sales s ORDER BY 2 <way>, 1) SELECT row_number() OVER (), a FROM t u(a)
    WITH sales AS (FROM sales s WHERE <bool>), t AS (SELECT <key> k, count(*) n FROM sales s GROUP BY 1) FROM t \
        WHERE n = (SELECT max(n) FROM t)
    SELECT <text>, <int> FROM sales s <where> <set> SELECT <text>, <number> FROM sales s <where>
    SELECT <moment> AS m FROM sales s <set> SELECT <moment> FROM sales s UNION SELECT NULL ORDER BY m <way> LIMIT 9
    FROM ((SELECT name, id FROM sales s ORDER BY <any> <way>, id LIMIT 3) UNION ALL SELECT 'All', sum(<int>) FROM \
        sales s) LIMIT 4
    ! SELECT region, median(qty), «median(price)¦median(price::DOUBLE)», quantile_cont(weight, 0.9) FROM sales GROUP \
        BY 1
    ! SELECT percentile_cont(0.25) WITHIN GROUP (ORDER BY rate) FILTER (WHERE qty > <n>) FROM sales
    ! SELECT region, level, grouping(region), <exact> FROM sales s GROUP BY ROLLUP (region, level)
"""


def _choices(written, dialect, separator=";"):
    lines = [line.strip() for line in written.strip("\n").rstrip().splitlines()]
    kept = [line.removeprefix("! ") for line in lines if dialect == "postgresql" or not line.startswith("! ")]
    return [choice.strip() for line in kept for choice in line.split(separator)]


def queries(dialect, seed, count):
    """Choices are dealt like cards, so that a short run meets each of them."""
    pick, decks = random.Random(seed), {}

    def deal(written):
        if not decks.get(written):
            decks[written] = _choices(written, dialect)
            pick.shuffle(decks[written])
        return decks[written].pop()

    def expanded(template, depth):
        def expansion(found):
            if (sort := found[1]) in WORDS:
                return deal(WORDS[sort])
            if sort in LEAVES and sort in GRAMMAR:
                is_leaf = pick.random() < (0.25, 0.7, 1)[min(depth, 2)]
                return deal(LEAVES[sort]) if is_leaf else expanded(deal(GRAMMAR[sort]), depth + 1)
            return expanded(deal((LEAVES | GRAMMAR)[sort]), depth)

        return re.sub(r"<([a-z]+)>", expansion, template)

    return [expanded(deal(QUERIES), 0) for _ in range(count)]
