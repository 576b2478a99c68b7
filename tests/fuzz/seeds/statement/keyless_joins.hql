SET hivelet.batch.rows=1;
SELECT count(*) FROM t JOIN orcs u ON abs(t.b - u.n) / 2 < 3 AND (t.d <= u.d OR u.d IS NULL) WHERE NOT (t.f < u.f OR t.ok);
SELECT t.i FROM t LEFT JOIN parquets u ON t.k = u.k AND (t.i = coalesce(u.i, t.i) OR datediff(t.d, u.d) = 1);
SELECT u.i FROM t, orcs u, v, partitioned p WHERE array_contains(array(t.i, t.k, v.i), u.i + p.k);
SELECT t.i, avg(u.n), max(u.s) FROM t, bucketed u, v WHERE u.ts < t.ts GROUP BY t.i;
SELECT i, (SELECT count(*) FROM orcs u WHERE u.s >= t.s), sum(n) OVER (PARTITION BY ok) FROM t;
