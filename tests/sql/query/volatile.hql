-- What is written once is drawn once, however many places use it.
CREATE TABLE t AS SELECT x FROM (SELECT posexplode(split(space(199), ' ')) AS (x, blank)) e;

SELECT max(r) < 0.5 FROM (SELECT rand() AS r FROM t GROUP BY x HAVING r < 0.5) z;
--> true
SELECT max(r) < 0.5 FROM (SELECT rand() + x * 0 AS r FROM t QUALIFY r < 0.5 AND rank() OVER (ORDER BY x) > 0) z;
--> true
SELECT count(*) FROM (
  SELECT place, row_number() OVER (ORDER BY r) AS again
  FROM (SELECT rand() AS r, row_number() OVER (ORDER BY r) AS place FROM t) y) z
WHERE place <> again;
--> 0

-- The branches of a multi-insert see the same rows, also those that add a lateral view of their own.
CREATE TABLE a (x int);
CREATE TABLE b (x int);
FROM (SELECT x FROM t WHERE rand() < 0.5) s
INSERT INTO a SELECT x LATERAL VIEW explode(array(1)) l AS one
INSERT INTO b SELECT x;
SELECT count(*) FROM a FULL JOIN b ON a.x = b.x WHERE a.x IS NULL OR b.x IS NULL;
--> 0
