-- Work is shared only between uses that really are the same.
CREATE TABLE t (k int);
INSERT INTO t VALUES (1), (2), (3);

-- A table that is read with other properties has other rows.
SELECT count(*) FROM t UNION ALL SELECT count(*) FROM t('skip.header.line.count'='1');
--> 3
--> 2
SELECT count(k) FROM t('serialization.null.format'='4') UNION ALL SELECT count(k) FROM t('serialization.null.format'='3');
--> 3
--> 2

-- Constants that compare equal may still print differently.
SELECT array(0.0D)[k - 1], array(-0.0D)[k - 1] FROM t WHERE k = 1;
--> 0.0	-0.0
SELECT map_keys(if(k > 0, map(1, 0, 2, 0), NULL)), map_keys(if(k > 0, map(2, 0, 1, 0), NULL)) FROM t WHERE k = 1;
--> [1,2]	[2,1]

-- A view reads the permanent table that a temporary one hides.
CREATE VIEW counted AS SELECT count(*) AS n FROM t;
CREATE TEMPORARY TABLE t (k int);
SELECT n FROM counted UNION ALL SELECT count(*) FROM t;
--> 3
--> 0
