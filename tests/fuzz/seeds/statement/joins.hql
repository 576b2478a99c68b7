SELECT t.i, u.s FROM bucketed t JOIN bucketed u ON t.i = u.i LEFT JOIN parquets p ON p.k = u.k AND p.f > 0;
SELECT u.s, sum(t.n) FROM orcs t, partitioned u, parquets p WHERE t.k = u.k AND p.i = t.i AND p.ok GROUP BY u.s;
SELECT t.i FROM t FULL JOIN orcs u ON t.i BETWEEN u.k AND u.b RIGHT JOIN v ON v.i = t.i OR v.s = u.s;
SELECT i, (SELECT max(u.n) FROM orcs u WHERE u.k = t.k) FROM t WHERE (i, s) NOT IN (SELECT k, s FROM v u WHERE u.b < t.b);
SELECT i FROM partitioned t WHERE EXISTS (SELECT 1 FROM t u WHERE u.i > t.i) OR k > ANY (SELECT i FROM parquets);
EXPLAIN ANALYZE SELECT count(*) FROM parquets t LEFT ANTI JOIN orcs u ON t.s <=> u.s WHERE t.i < (SELECT avg(k) FROM t);
