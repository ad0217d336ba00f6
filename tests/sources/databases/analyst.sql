-- An analyst's questions, model-written for the tables in warehouse.py with no regard to what can be translated.
SELECT date_trunc('month', o_orderdate) AS "Month", sum(o_totalprice) AS "Revenue (USD)" FROM orders GROUP BY 1 ORDER BY 1;
SELECT strftime(o_orderdate, '%Y-%m') AS month, count(*) AS orders FROM orders GROUP BY month ORDER BY month;
SELECT year(o_orderdate) || '-Q' || quarter(o_orderdate) AS quarter, round(avg(o_totalprice), 2) FROM orders GROUP BY ALL ORDER BY 1;
SELECT c_name, sum(o_totalprice) AS spent FROM customer JOIN orders ON c_custkey = o_custkey GROUP BY c_name ORDER BY spent DESC LIMIT 10;
SELECT o_orderpriority, round(100.0 * count(*) / sum(count(*)) OVER (), 1) AS "Share (%)" FROM orders GROUP BY 1 ORDER BY 1;
WITH monthly AS (SELECT date_trunc('month', o_orderdate) AS month, sum(o_totalprice) AS revenue FROM orders GROUP BY 1)
  SELECT month, revenue, round((revenue / lag(revenue) OVER (ORDER BY month) - 1) * 100, 1) AS growth FROM monthly ORDER BY month;
SELECT o_orderdate, sum(sum(o_totalprice)) OVER (ORDER BY o_orderdate) AS running FROM orders GROUP BY o_orderdate ORDER BY 1;
SELECT o_orderdate, avg(count(*)) OVER (ORDER BY o_orderdate ROWS 6 PRECEDING) FROM orders GROUP BY 1 ORDER BY 1;
SELECT * FROM orders QUALIFY row_number() OVER (PARTITION BY o_custkey ORDER BY o_orderdate DESC, o_orderkey) = 1;
SELECT DISTINCT ON (o_custkey) o_custkey, o_totalprice FROM orders ORDER BY o_custkey, o_totalprice DESC;
WITH firsts AS (SELECT o_custkey, min(o_orderdate) AS joined FROM orders GROUP BY 1)
  SELECT year(joined) AS cohort, date_diff('month', joined, o_orderdate) // 6 AS half, count(DISTINCT o_custkey)
  FROM orders JOIN firsts USING (o_custkey) GROUP BY ALL ORDER BY ALL;
SELECT c_name FROM customer c LEFT JOIN orders o ON o.o_custkey = c.c_custkey WHERE o.o_orderkey IS NULL ORDER BY c_name;
SELECT floor(o_totalprice / 50000) * 50000 AS bucket, count(*) FROM orders GROUP BY bucket ORDER BY bucket;
SELECT CASE WHEN o_totalprice < 1e5 THEN 'Small' WHEN o_totalprice < 3e5 THEN 'Medium' ELSE 'Large' END AS size, count(*)
  FROM orders GROUP BY size ORDER BY min(o_totalprice);
SELECT dayname(o_orderdate) AS day, count(*) FROM orders GROUP BY day, isodow(o_orderdate) ORDER BY isodow(o_orderdate);
SELECT l_shipmode, avg(l_receiptdate - l_shipdate) AS days, max(datediff('day', l_shipdate, l_receiptdate)) FROM lineitem GROUP BY 1;
SELECT l_shipmode, round(100 * avg((l_receiptdate > l_commitdate)::INT), 1) AS late FROM lineitem GROUP BY 1 ORDER BY 1;
SELECT l_shipmode, count(*) FILTER (WHERE l_returnflag = 'R') * 100.0 / nullif(count(*), 0) FROM lineitem GROUP BY 1;
SELECT median(o_totalprice::DOUBLE), quantile_cont(o_totalprice::DOUBLE, 0.9) FROM orders;
SELECT p_brand, arg_max(p_partkey, l_extendedprice) FROM lineitem JOIN part ON p_partkey = l_partkey GROUP BY 1;
SELECT corr(l_quantity, l_extendedprice), stddev(l_discount) FROM lineitem;
SELECT coalesce(o_orderpriority, 'Total') AS priority, sum(o_totalprice) FROM orders GROUP BY ROLLUP (o_orderpriority) ORDER BY 2;
SELECT o_orderstatus, count(*) FROM orders GROUP BY 1 UNION ALL SELECT 'Total', count(*) FROM orders ORDER BY 2;
SELECT count(*), sum(o_totalprice) FROM orders WHERE o_orderdate >= (SELECT max(o_orderdate) FROM orders) - INTERVAL 90 DAY;
SELECT count(*) FROM orders WHERE o_orderdate < date_trunc('year', current_date) - INTERVAL '1 year' AND o_orderdate < now();
SELECT month(o_orderdate) AS m, sum(o_totalprice) FILTER (year(o_orderdate) = 1994) AS "1994",
  sum(o_totalprice) FILTER (year(o_orderdate) = 1995) AS "1995" FROM orders GROUP BY m ORDER BY m;
WITH spend AS (SELECT o_custkey, sum(o_totalprice) AS total FROM orders GROUP BY 1)
  SELECT o_custkey, sum(total) OVER (ORDER BY total DESC) / sum(total) OVER () AS share FROM spend ORDER BY total DESC;
SELECT fifth, sum(total) FROM (SELECT sum(o_totalprice) AS total, ntile(5) OVER (ORDER BY sum(o_totalprice)) AS fifth
  FROM orders GROUP BY o_custkey) GROUP BY fifth ORDER BY fifth;
SELECT n_name, p_brand, sum(l_quantity) AS units FROM lineitem JOIN part ON p_partkey = l_partkey JOIN supplier ON s_suppkey = l_suppkey
  JOIN nation ON n_nationkey = s_nationkey GROUP BY 1, 2 QUALIFY rank() OVER (PARTITION BY n_name ORDER BY units DESC) <= 2;
SELECT avg(gap) FROM (SELECT o_orderdate - lag(o_orderdate) OVER (PARTITION BY o_custkey ORDER BY o_orderdate) AS gap FROM orders);
SELECT count(*) FILTER (n > 1) / count(*) AS repeat_rate FROM (SELECT count(*) AS n FROM orders GROUP BY o_custkey);
SELECT a.l_partkey, b.l_partkey, count(*) AS together FROM lineitem a JOIN lineitem b ON a.l_orderkey = b.l_orderkey
  AND a.l_partkey < b.l_partkey GROUP BY 1, 2 ORDER BY together DESC, 1, 2 LIMIT 5;
SELECT split_part(p_type, ' ', 1) AS grade, count(*) FROM part GROUP BY grade ORDER BY grade;
SELECT regexp_extract(p_brand, '\d+') AS number, count(*) FROM part GROUP BY 1;
SELECT p_brand, string_agg(DISTINCT p_container, ', ' ORDER BY p_container) FROM part GROUP BY 1;
SELECT p_partkey, p_name FROM part WHERE p_name ILIKE '%GREEN%' OR lower(p_type) LIKE '%tin' ORDER BY 1;
SELECT o_orderkey, (o_totalprice - avg(o_totalprice) OVER ()) / stddev(o_totalprice) OVER () AS z FROM orders ORDER BY o_totalprice DESC LIMIT 5;
SELECT o_orderkey FROM orders o WHERE o_totalprice > 1.5 * (SELECT avg(o_totalprice) FROM orders WHERE o_custkey = o.o_custkey);
SELECT sum(least(o_totalprice, 100000)) AS capped, sum(greatest(o_totalprice - 100000, 0)) AS saved FROM orders;
SELECT date_trunc('week', l_shipdate)::DATE AS week, sum(l_quantity) FROM lineitem WHERE year(l_shipdate) = 1995 GROUP BY 1 ORDER BY 1;
SELECT o_custkey FROM orders WHERE year(o_orderdate) = 1994 EXCEPT SELECT o_custkey FROM orders WHERE year(o_orderdate) = 1995;
WITH a AS (SELECT o_custkey, sum(o_totalprice) AS was FROM orders WHERE o_orderdate < '1995-01-01' GROUP BY 1),
  b AS (SELECT o_custkey, sum(o_totalprice) AS is_now FROM orders WHERE o_orderdate >= '1995-01-01' GROUP BY 1)
  SELECT o_custkey, coalesce(is_now, 0) - coalesce(was, 0) AS change FROM a FULL OUTER JOIN b USING (o_custkey) ORDER BY abs(change) DESC;
SELECT sum(l_extendedprice * l_discount) / sum(l_extendedprice) AS weighted, avg(l_discount)::DECIMAL(6, 4) FROM lineitem;
SELECT min(o_orderdate), max(o_orderdate), count(DISTINCT o_custkey), count(*) - count(o_comment) FROM orders;
SELECT c_phone, count(*) AS n FROM customer GROUP BY c_phone HAVING n > 1 ORDER BY n DESC, c_phone;
SELECT monthname(o_orderdate) AS month, sum(o_totalprice) FROM orders GROUP BY 1, month(o_orderdate) ORDER BY month(o_orderdate);
SELECT 'Orders' AS metric, count(*) AS value FROM orders UNION ALL SELECT 'Customers', count(*) FROM customer;
SELECT (SELECT count(*) FROM orders) AS orders, (SELECT sum(l_quantity) FROM lineitem) AS units;
WITH total AS (SELECT sum(o_totalprice) AS amount FROM orders)
  SELECT o_orderstatus, sum(o_totalprice) / any_value(amount) FROM orders CROSS JOIN total GROUP BY 1;
SELECT regr_slope(o_totalprice, epoch(o_orderdate) / 86400) AS per_day FROM orders;
SELECT m::DATE AS month, count(o_orderkey) FROM generate_series(DATE '1994-01-01', DATE '1994-12-01', INTERVAL 1 MONTH) t(m)
  LEFT JOIN orders ON date_trunc('month', o_orderdate) = m GROUP BY 1 ORDER BY 1;
SELECT label, count(*) FROM orders JOIN (VALUES ('F', 'Filled'), ('O', 'Open')) v(code, label) ON code = o_orderstatus GROUP BY 1;
SELECT o_orderpriority, round(sum(o_totalprice) / 1e6, 1) || 'M' AS revenue FROM orders GROUP BY 1;
SELECT CASE WHEN dayofweek(o_orderdate) IN (0, 6) THEN 'Weekend' ELSE 'Weekday' END AS kind, avg(o_totalprice) FROM orders GROUP BY 1;
SELECT year(o_orderdate + INTERVAL 9 MONTH) AS fiscal, round(sum(o_totalprice), -3) FROM orders GROUP BY 1 ORDER BY 1;
SELECT o_custkey, date_diff('day', max(o_orderdate), DATE '1997-01-01') AS recency, count(*) AS frequency FROM orders GROUP BY 1 ORDER BY 1;
SELECT o_orderkey, sum(o_totalprice) OVER w, row_number() OVER w FROM orders WINDOW w AS (PARTITION BY o_custkey ORDER BY o_orderkey);
SELECT count(DISTINCT (l_orderkey, l_suppkey)) FROM lineitem;
SELECT CASE WHEN place <= 3 THEN n_name ELSE 'Other' END AS nation, sum(n) FROM (SELECT n_name, count(*) AS n,
  row_number() OVER (ORDER BY count(*) DESC, n_name) AS place FROM customer JOIN nation ON n_nationkey = c_nationkey GROUP BY 1) GROUP BY 1;
SELECT * FROM (SELECT o_orderdate, count(*) AS n FROM orders GROUP BY 1 ORDER BY 1 DESC LIMIT 12) ORDER BY o_orderdate;
