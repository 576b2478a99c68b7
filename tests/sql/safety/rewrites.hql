-- Rows that are written again stay in the NULL partition, whatever name the session would give to a new one.
CREATE TRANSACTIONAL TABLE t (a int, b int, c int) PARTITIONED BY (p string);
INSERT INTO t VALUES (1, 1, 1, NULL);
INSERT INTO t VALUES (2, 2, 2, NULL);
SET hive.exec.default.partition.name=none;
INSERT INTO t VALUES (3, 3, 3, NULL);
ALTER TABLE t COMPACT 'major';
ALTER TABLE t DROP COLUMN b;
UPDATE t SET c = -c;
SELECT * FROM t ORDER BY a;
--> 1	-1	__HIVE_DEFAULT_PARTITION__
--> 2	-2	__HIVE_DEFAULT_PARTITION__
--> 3	-3	none
RESET;

-- An immutable table refuses new rows, not the merging of its files.
CREATE TABLE fixed STORED AS ORC AS SELECT 1 AS k;
INSERT INTO fixed VALUES (2);
ALTER TABLE fixed SET TBLPROPERTIES ('immutable' = 'true');
ALTER TABLE fixed CONCATENATE;
dfs -ls -C /user/hive/warehouse/fixed;
--> /user/hive/warehouse/fixed/000000_0
SELECT sum(k) FROM fixed;
--> 3

-- Statistics follow a partition that moves, and those of the table that it left are no longer accurate.
CREATE TABLE giver (k int) PARTITIONED BY (p int);
CREATE TABLE taker LIKE giver;
INSERT INTO giver VALUES (7, 1), (8, 2);
ANALYZE TABLE giver COMPUTE STATISTICS FOR COLUMNS;
ALTER TABLE taker EXCHANGE PARTITION (p = 1) WITH TABLE giver;
DESCRIBE FORMATTED giver k;
--> CONTAINS: ACCURATE	false
DESCRIBE FORMATTED taker PARTITION (p = 1) k;
--> CONTAINS: 7

-- Only REBUILD changes the rows of a materialized view.
CREATE MATERIALIZED VIEW kept PARTITIONED ON (p) AS SELECT * FROM giver;
ALTER TABLE taker EXCHANGE PARTITION (p = 2) WITH TABLE kept;
--> FAILED: which is a materialized view
