-- These answers are those of Hive 2.3.9.
SET hivelet.hive.version=2;
SELECT 'a\nb' LIKE 'a_b', 'a\nb' LIKE '%b', 'a\nb\n' LIKE '%b%', 'a\nb' LIKE '%%', 'a\nb' LIKE '%%b', 'a\nbc' LIKE 'a\n%c', 'a\rb' LIKE 'a_b', 'a\u2028b' LIKE 'a%b', 'a_\n' LIKE 'a\\_%';
--> false	true	true	true	false	true	false	false	true

CREATE TABLE one (d decimal(10,3));
INSERT INTO one VALUES (1.5);
SELECT 1.5 * 2, cast(1.5 AS decimal(5,2)), round(1.5, 3), d, d * 2 FROM one WHERE d > 0 LIMIT 1;
--> 3	1.5	1.5	1.500	3.000
SELECT cast(1.5 AS decimal(5,2)), count(*) FROM one;
--> 1.50	1
CREATE TABLE two AS SELECT 1.0 / 4 AS b FROM one;
SELECT * FROM two;
--> 0.250000
