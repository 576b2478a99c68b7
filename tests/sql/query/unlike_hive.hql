-- Where Hive's planner gives a wrong answer, hivelet gives the right one and says so.
CREATE TABLE t (a int, b int);
INSERT INTO t VALUES (1, 1), (2, NULL);

SELECT a, count(DISTINCT a) FROM t GROUP BY a WITH ROLLUP;
--> 1	1
--> 2	1
--> NULL	2
--> NOTICE: no values of a key that its grouping set leaves out
SELECT count(DISTINCT a), count(DISTINCT a, b) FROM t;
--> 2	1
--> NOTICE: counts rows with a NULL too

CREATE TABLE exact (n decimal(38,37));
INSERT INTO exact VALUES (0.0000000000000000000000000000000000001), (1);
--> NOTICE: Hive rounds a column of these VALUES to 28 places
SELECT count(*) FROM exact WHERE n > 0;
--> 2

-- Queries that are nearly of those shapes pass.
SET hivelet.strict=true;
SELECT count(DISTINCT a, b) FROM t;
--> 1
SELECT count(DISTINCT b) FROM t WHERE a = 1 GROUP BY a WITH ROLLUP;
--> 1
--> 1
INSERT INTO exact VALUES (0.5), (1);
