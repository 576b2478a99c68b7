-- A change of definition must not misread the files that are already there.

-- A partition inherits the SerDe properties that it lacks, and TBLPROPERTIES win over SERDEPROPERTIES.
CREATE TABLE t (a string, b string) PARTITIONED BY (p int) ROW FORMAT DELIMITED FIELDS TERMINATED BY ',';
INSERT INTO t VALUES ('x|y', 'none', 1);
ALTER TABLE t SET SERDEPROPERTIES ('serialization.null.format' = 'none', 'field.delim' = ';');
SELECT a, b IS NULL FROM t;
--> x|y	true
ALTER TABLE t SET TBLPROPERTIES ('field.delim' = '|');
SELECT a, b FROM t;
--> x	y,none

-- So a partition cannot move to a table under which it would read otherwise.
CREATE TABLE u (a string, b string) PARTITIONED BY (p int);
ALTER TABLE u EXCHANGE PARTITION (p = 1) WITH TABLE t;
--> FAILED: the same properties for reading their files

-- Rows that are added to an old partition read back whole.
CREATE TABLE grown (a int) PARTITIONED BY (p int);
INSERT INTO grown VALUES (1, 1);
ALTER TABLE grown ADD COLUMNS (b string);
INSERT INTO grown VALUES (2, 'new', 1);
--> NOTICE: Hive would go on reading this partition
SELECT * FROM grown;
--> 1	NULL	1
--> 2	new	1

-- A type may widen, but not change into one that cannot hold the old values.
ALTER TABLE grown CHANGE a a bigint;
ALTER TABLE grown CHANGE b b int;
--> FAILED: column b cannot be of type int where the files hold string

-- Files of another container are not taken for text.
CREATE TABLE columnar STORED AS ORC AS SELECT 1 AS k;
ALTER TABLE columnar SET FILEFORMAT TEXTFILE;
--> FAILED: would be misread as text
TRUNCATE TABLE columnar;
ALTER TABLE columnar SET FILEFORMAT TEXTFILE;

-- The counts of header and footer lines, up or down, neither hide nor add a row, even through an export.
CREATE TABLE headed (k int) TBLPROPERTIES ('skip.header.line.count' = '1', 'skip.footer.line.count' = '1');
INSERT INTO headed VALUES (1), (2);
ALTER TABLE headed UNSET TBLPROPERTIES ('skip.header.line.count', 'skip.footer.line.count');
--> NOTICE: Hive would apply the new count
INSERT INTO headed VALUES (3), (4);
ALTER TABLE headed SET TBLPROPERTIES ('skip.header.line.count' = '2');
--> NOTICE: Hive would apply the new count
SELECT count(*), sum(k) FROM headed;
--> 4	10
EXPORT TABLE headed TO '/export';
IMPORT TABLE imported FROM '/export';
SELECT count(*), sum(k) FROM imported;
--> 4	10

-- 'external' in lower case protects the files too.
CREATE TABLE kept AS SELECT 1 AS k;
ALTER TABLE kept SET TBLPROPERTIES ('external' = 'true');
--> NOTICE: upper case
DROP TABLE kept;
dfs -cat /user/hive/warehouse/kept/000000_0;
--> 1

-- Binary files are not taken for text after other changes either, nor binary values for text ones.
CREATE TABLE altered STORED AS ORC AS SELECT 1 AS k;
ALTER TABLE altered ADD COLUMNS (s string);
ALTER TABLE altered SET FILEFORMAT TEXTFILE;
--> FAILED: would be misread as text
CREATE TABLE packed STORED AS RCFILE AS SELECT 1 AS k;
ALTER TABLE packed SET SERDE 'org.apache.hadoop.hive.serde2.columnar.ColumnarSerDe';
--> FAILED: would be misread as text

-- A change of format that makes the files unreadable can be undone.
CREATE TABLE undone AS SELECT 1 AS k;
ALTER TABLE undone SET FILEFORMAT ORC;
ALTER TABLE undone SET FILEFORMAT TEXTFILE;
ALTER TABLE undone SET FILEFORMAT PARQUET;
ALTER TABLE undone SET FILEFORMAT TEXTFILE;
ALTER TABLE undone SET FILEFORMAT AVRO;
ALTER TABLE undone SET FILEFORMAT TEXTFILE;
ALTER TABLE undone SET FILEFORMAT RCFILE;
ALTER TABLE undone SET FILEFORMAT TEXTFILE;
ALTER TABLE undone SET FILEFORMAT SEQUENCEFILE;
ALTER TABLE undone SET FILEFORMAT TEXTFILE;
SELECT * FROM undone;
--> 1

-- Renaming a column of files that are read by name hides its values, as in Hive.
CREATE TABLE named STORED AS PARQUET AS SELECT 1 AS k;
ALTER TABLE named CHANGE k id int;
--> WARNING: id will not find the values that were written as k

-- Files that two partitions share are not rewritten: that would double their rows, or change both partitions.
CREATE TABLE twice (k int, n int) PARTITIONED BY (p int) STORED AS ORC TBLPROPERTIES ('transactional' = 'true');
INSERT INTO twice VALUES (1, 1, 1);
INSERT INTO twice VALUES (2, 2, 1);
ALTER TABLE twice ADD PARTITION (p = 2) LOCATION '/user/hive/warehouse/twice/p=1';
ALTER TABLE twice COMPACT 'major';
--> FAILED: a folder that two partitions share
ALTER TABLE twice DROP COLUMN k;
--> FAILED: a folder that two partitions share
DELETE FROM twice WHERE p = 2 AND k = 1;
--> FAILED: a folder that two partitions share
UPDATE twice SET n = 0 WHERE p = 2;
--> FAILED: a folder that two partitions share

-- Nor are they removed for one partition, unless the other gives them up too.
TRUNCATE TABLE twice PARTITION (p = 2);
--> FAILED: a folder that two partitions share
INSERT OVERWRITE TABLE twice PARTITION (p = 1) VALUES (3, 3);
--> FAILED: a folder that two partitions share
SELECT count(*), sum(n) FROM twice;
--> 4	6
TRUNCATE TABLE twice;
SELECT count(*) FROM twice;
--> 0
