-- Conditions move down only where that cannot change the answer.
CREATE TABLE l (k int, a int);
CREATE TABLE r (k int, b int);
INSERT INTO l VALUES (1, 10), (2, 20), (3, 0), (NULL, 40);
INSERT INTO r VALUES (1, 5), (2, NULL), (4, 7);

-- WHERE on the side that may be missing, and ON on the side that is kept, stay with the outer join.
SELECT l.k FROM l LEFT JOIN r ON l.k = r.k WHERE r.b IS NULL;
--> 2
--> 3
--> NULL
SELECT l.k, r.b FROM l LEFT JOIN r ON l.k = r.k AND l.a > 10 AND r.k < 9;
--> 1	NULL
--> 2	NULL
--> 3	NULL
--> NULL	NULL
SELECT l.k, r.k FROM l FULL JOIN r ON l.k = r.k WHERE coalesce(l.a, 0) = 0;
--> 3	NULL
--> NULL	4
SELECT l.k FROM l LEFT ANTI JOIN r ON l.k = r.k AND l.a = 10;
--> 2
--> 3
--> NULL

-- Nothing passes a LIMIT, a window's other columns, an aggregate without keys, or a ROLLUP's NULLs.
SELECT k FROM (SELECT k FROM l ORDER BY a LIMIT 2) x WHERE k < 3;
--> 1
SELECT n FROM (SELECT a, count(*) OVER () AS n FROM l) x WHERE a = 10;
--> 4
SELECT n FROM (SELECT count(*) AS n FROM l) x WHERE 1 = 0;
SELECT n FROM (SELECT k, count(*) AS n FROM r GROUP BY k WITH ROLLUP) x WHERE k IS NULL;
--> 3

-- One condition may guard the next, and a random one is drawn once for each row.
SELECT k FROM l WHERE a * a > 0 AND 100 DIV a = 5;
--> 2
SELECT count(*) FROM (SELECT rand() AS x FROM l) y WHERE x <> x;
--> 0

SET hivelet.optimize=true;
-- Across a key, and from an outer join to an inner one.
EXPLAIN SELECT a, b FROM l LEFT JOIN r ON l.k = r.k WHERE l.k IN (1, 2) AND b > 0;
--> Select l.a, r.b
--> └─ Hash join on l.k = r.k
-->    │  holds the second input; on a cluster: Map join
-->    │  expects about 1 row
-->    ├─ Scan l (k, a)
-->    │     where l.k IN (1, 2)
-->    │     files: 1
-->    │     expects about 2 rows
-->    └─ Scan r (k, b)
-->          where r.b > 0 AND r.k IN (1, 2)
-->          files: 1
-->          expects about 1 row
-- What all branches of an OR share becomes the key, and what they imply goes to each side.
EXPLAIN SELECT a FROM l, r WHERE (l.k = r.k AND a = 1 AND b = 2) OR (l.k = r.k AND a = 3 AND b = 4);
--> Select l.a
--> └─ Hash join on l.k = r.k AND ((l.a = 1 AND r.b = 2) OR (l.a = 3 AND r.b = 4))
-->    │  holds the second input; on a cluster: Map join
-->    │  expects about 0 rows
-->    ├─ Scan l (k, a)
-->    │     where l.a = 1 OR l.a = 3
-->    │     files: 1
-->    │     expects about 2 rows
-->    └─ Scan r (k, b)
-->          where r.b = 2 OR r.b = 4
-->          files: 1
-->          expects about 2 rows
-- Through GROUP BY and UNION, where a branch that cannot match is not read.
EXPLAIN SELECT * FROM (SELECT 'l' AS side, k, sum(a) AS n FROM l GROUP BY k UNION ALL SELECT 'r', k, b FROM r) u
WHERE side = 'l' AND k > 1 AND n > 0;
--> Union all
--> ├─ Select 'l' AS side, k, sum(a)
--> │  └─ Filter sum(a) > 0
--> │     └─ Group by k: sum(a)
--> │        │  expects about 1 row
--> │        └─ Scan l (k, a)
--> │              where k > 1
--> │              files: 1
--> │              expects about 2 rows
--> └─ Select 'r', k, b
-->    └─ Values: 0 rows
-- Through a window's partition keys and a lateral view; comparisons first.
EXPLAIN SELECT * FROM (SELECT k, rank() OVER (PARTITION BY k ORDER BY a DESC) AS n FROM l) w
LATERAL VIEW explode(array(1, 2)) e AS x WHERE abs(k) < 9 AND k > 0 AND n = x AND rand() < 2;
--> Select k, rank(), x
--> └─ Filter rand() < 2.0
-->    └─ Filter rank() = x
-->       └─ Lateral view explode([1,2])
-->          └─ Window rank()
-->             │  partition by k
-->             │  order by a DESC
-->             └─ Scan l (k, a)
-->                   where k > 0 AND abs(k) < 9
-->                   files: 1
-->                   expects about 1 row

-- An equality is a key even without the optimiser.
SET hivelet.optimize=false;
EXPLAIN SELECT a FROM l, r WHERE r.k = l.k AND a > b;
--> Select l.a
--> └─ Select l.a
-->    └─ Filter l.a > r.b
-->       └─ Hash join on l.k = r.k
-->          │  holds the second input; on a cluster: Map join
-->          │  expects about 3 rows
-->          ├─ Scan l (k, a, input__file__name)
-->          │     files: 1
-->          │     expects about 4 rows
-->          └─ Scan r (k, b, input__file__name)
-->                files: 1
-->                expects about 3 rows

-- NOT moves inwards, and a NULL or a NaN still gets the answer that it would have got.
CREATE TABLE negated AS SELECT explode(array(1, 5, 9, NULL, double('NaN'))) AS x;
SELECT x FROM negated WHERE NOT (x < 2 OR NOT (x <> 9 AND x IS NOT NULL));
--> 5.0
--> NaN
SELECT count(*) FROM negated a, negated b WHERE b.x = (SELECT max(c.x) FROM negated c WHERE c.x < a.x);
--> 3
