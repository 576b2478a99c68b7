CREATE TABLE t (id int, name string, age int) ROW FORMAT DELIMITED FIELDS TERMINATED BY ',';

-- A file keeps its name, with _copy_N if that is taken.
LOAD DATA LOCAL INPATH 'clean.csv' INTO TABLE t;
LOAD DATA LOCAL INPATH 'clean.csv' INTO TABLE t;
SELECT substring_index(INPUT__FILE__NAME, '/', -1), count(*) FROM t GROUP BY INPUT__FILE__NAME;
--> clean.csv	3
--> clean_copy_1.csv	3

-- Folders and globs leave out hidden files.
LOAD DATA LOCAL INPATH 'folder' OVERWRITE INTO TABLE t;
SELECT sum(id) FROM t;
--> 7
LOAD DATA LOCAL INPATH 'folder/*.{csv,txt}' OVERWRITE INTO TABLE t;
SELECT sum(id) FROM t;
--> 3
LOAD DATA LOCAL INPATH 'folder/_SUCCESS' INTO TABLE t;
--> FAILED: are hidden
LOAD DATA LOCAL INPATH 'missing.csv' OVERWRITE INTO TABLE t;
--> FAILED: no files match the path 'missing.csv'
LOAD DATA LOCAL INPATH 'claen.csv' INTO TABLE t;
--> FAILED: did you mean clean.csv?
LOAD DATA INPATH 'clean.csv' INTO TABLE t;
--> FAILED: LOAD DATA LOCAL INPATH
LOAD DATA LOCAL INPATH '/dev/null' INTO TABLE t;
--> FAILED: not a file or a folder

-- Without LOCAL the file is moved, and it survives an OVERWRITE of the table that it is in.
LOAD DATA INPATH '/user/hive/warehouse/t/b.txt' OVERWRITE INTO TABLE t;
SELECT * FROM t;
--> 2	b	2
CREATE TABLE other LIKE t;
LOAD DATA INPATH '/user/hive/warehouse/t' INTO TABLE other;
SELECT (SELECT count(*) FROM t), (SELECT count(*) FROM other);
--> 0	1

CREATE VIEW v AS SELECT * FROM t;
LOAD DATA LOCAL INPATH 'clean.csv' INTO TABLE v;
--> FAILED: v, which is a view

-- Files are not converted.
CREATE TABLE columnar (id int, name string, age int) STORED AS ORC;
LOAD DATA LOCAL INPATH 'clean.csv' INTO TABLE columnar;
--> FAILED: LOAD DATA does not convert files
INSERT INTO columnar SELECT * FROM other;
LOAD DATA INPATH '/user/hive/warehouse/columnar' INTO TABLE t;
--> FAILED: is an ORC file
CREATE TABLE columnar_too LIKE columnar;
LOAD DATA INPATH '/user/hive/warehouse/columnar' INTO TABLE columnar_too;
SELECT * FROM columnar_too;
--> 2	b	2
LOAD DATA LOCAL INPATH 'gzip_named.csv' INTO TABLE t;
--> FAILED: ends in .gz
