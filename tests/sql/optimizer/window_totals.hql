-- A window of totals over a few large partitions is a GROUP BY and a join. NULL is a partition like any other.
SET hivelet.batch.rows=16;
SET hivelet.optimize=true;
CREATE TABLE t AS SELECT n, nullif(n % 3, 2) AS k FROM (SELECT posexplode(split(space(599), ' ')) AS (n, blank)) x;
EXPLAIN SELECT n, sum(n) OVER (PARTITION BY k) FROM t;
--> Select t.n, sum(t.n)
--> └─ Hash join on t.k <=> t.k
-->    │  holds the second input; on a cluster: Map join
-->    │  expects about 600 rows
-->    ├─ Scan t (n, k)
-->    │     files: 1
-->    │     expects about 600 rows
-->    └─ Group by t.k: sum(t.n)
-->       │  expects about 2 rows
-->       └─ Scan t (n, k)
-->             files: 1
-->             expects about 600 rows
SELECT k, min(total), max(total), sum(members) FROM (
  SELECT k, sum(n) OVER w AS total, count(*) OVER w AS members FROM t WINDOW w AS (PARTITION BY k)
) x GROUP BY k ORDER BY k NULLS FIRST;
--> NULL	60100	60100	40000
--> 0	59700	59700	40000
--> 1	59900	59900	40000
SELECT count(*), max(greatest) FROM (SELECT max(n) OVER () AS greatest FROM t WHERE n <> 599) x;
--> 599	598

-- No rows give no rows, and a random value is drawn only once.
SELECT count(*) FROM (SELECT count(*) OVER () AS c FROM t WHERE n + 1 = n) x WHERE c >= 0;
--> 0
SELECT count(*) FROM (SELECT r, max(r) OVER () AS most FROM (SELECT rand() AS r FROM t) x) y WHERE r = most;
--> 1
