-- A condition that can fail is never tried on a row that the query has already dropped.
CREATE TABLE a (k int, x int, y int, l array<int>);
CREATE TABLE b (k int, z int);
CREATE TABLE c (k int, z int);
INSERT INTO a SELECT 1, 4, 2, array(1) UNION ALL SELECT 2, 4, 0, NULL;
INSERT INTO b VALUES (1, 2), (3, 2);
INSERT INTO c VALUES (1, 2), (2, 2);
SELECT a.k FROM a JOIN b ON a.k = b.k WHERE x DIV y > 1;
--> 1
SELECT a.k FROM a JOIN b ON a.k = b.k AND x DIV y = b.z;
--> 1
SELECT a.k FROM a JOIN b ON a.k = b.k JOIN c ON x DIV y = c.z AND c.k = 1;
--> 1
SELECT k FROM (SELECT * FROM a LEFT SEMI JOIN b ON a.k = b.k) t WHERE assert_true(y > 0) IS NULL;
--> 1
SELECT y FROM (SELECT y FROM a GROUP BY y HAVING min(k) = 1) g WHERE 4 DIV y > 1;
--> 2
SELECT k FROM a LATERAL VIEW explode(l) e AS item WHERE x DIV y > 1;
--> 1
SELECT k FROM (SELECT *, rank() OVER (PARTITION BY y ORDER BY k) + k AS r FROM a) t WHERE r = 2 AND 4 DIV y > 1;
--> 1
SELECT a.k, b.k FROM a LEFT JOIN b ON y * y > 0 AND x DIV y = b.z AND b.k = 1 ORDER BY a.k;
--> 1	1
--> 2	NULL
SELECT count(*) FROM a JOIN b ON NOT (y * b.z = 0 OR x DIV y <> b.z);
--> 2
SELECT count(*) FROM a JOIN b ON a.k < b.z AND x DIV y > 0 AND x DIV a.k = b.z * 2;
--> 2

-- Nor does grouping before a join compute its argument for such a row.
SELECT b.z, sum(x DIV y) FROM a JOIN b ON a.k = b.k GROUP BY b.z;
--> 2	2

-- 0.0 and -0.0 are one group, so a condition that tells them apart waits for the group.
CREATE TABLE zeros (d double);
INSERT INTO zeros VALUES ('0.0'), ('-0.0');
SELECT count(*) FROM (SELECT d, count(*) AS n FROM zeros GROUP BY d) g WHERE CAST(d AS string) = '-0.0' AND n = 1;
--> 0
SELECT count(*) FROM (SELECT d, count(*) AS n FROM zeros GROUP BY d) g WHERE CAST(d AS string) = '0.0' AND n = 1;
--> 0
