SELECT i, upper(s), a[0], m['a'], r.y, n * 2 FROM t WHERE i > 0 AND s LIKE 'a%' ORDER BY d DESC LIMIT 3;
SELECT k, s, count(DISTINCT i), sum(n), grouping(k) FROM partitioned t WHERE k IN (0, 1) GROUP BY ROLLUP (k, s) HAVING avg(f) < 9;
SELECT t.i, rank() OVER (PARTITION BY k ORDER BY ts), sum(b) OVER (ORDER BY i ROWS 2 PRECEDING) FROM orcs t QUALIFY row_number() OVER (ORDER BY s) < 3;
SELECT c, e.v FROM parquets t LATERAL VIEW OUTER explode(a) l AS c LATERAL VIEW explode(m) e AS w, v WHERE t.i = 1;
WITH w AS (SELECT i, max(s) AS s FROM v t GROUP BY i) SELECT * FROM w INTERSECT ALL SELECT i + 1, s FROM w;
SELECT DISTINCT i FROM bucketed TABLESAMPLE (BUCKET 1 OUT OF 2) t WHERE i = 2 OR i = 4 SORT BY i;
