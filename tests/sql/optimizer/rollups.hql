-- Each row of a ROLLUP is grouped once, and the coarser groups are made of the finest.
SET hivelet.batch.rows=16;
SET hivelet.optimize=true;
CREATE TABLE t AS SELECT n % 2 AS a, n % 3 AS b FROM (SELECT posexplode(split(space(599), ' ')) AS (n, blank)) x;
EXPLAIN SELECT a, b, count(*) FROM t GROUP BY a, b GROUPING SETS ((a, b), a);
--> Select a, b, count(*)
--> └─ Group by a, b, grouping__id: count(*)
-->    │  expects about 12 rows
-->    └─ Expand each row into 2
-->       │  makes only the finest copy; its groups are rolled up into the others
-->       └─ Scan t (a, b)
-->             files: 1
-->             expects about 600 rows

-- Where no set is finer than all the others, the rows are grouped by all the keys before they are copied.
EXPLAIN SELECT a, b, count(*) FROM t GROUP BY a, b GROUPING SETS (a, b);
--> Select a, b, final_count(count(*))
--> └─ Group by a, b, grouping__id: final_count(count(*))
-->    │  expects about 8 rows
-->    └─ Expand each row into 2
-->       └─ Group by a, b: count(*)
-->          │  expects about 6 rows
-->          └─ Scan t (a, b)
-->                files: 1
-->                expects about 600 rows
