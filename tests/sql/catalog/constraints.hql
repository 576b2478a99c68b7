-- Keys are declared only; NOT NULL, DEFAULT and CHECK are obeyed.
CREATE TABLE parent (id int, PRIMARY KEY (id) DISABLE NOVALIDATE);
CREATE TABLE t (id int CONSTRAINT given NOT NULL, n int DEFAULT 7, CONSTRAINT small CHECK (n < 10),
                CONSTRAINT fk FOREIGN KEY (id) REFERENCES parent (id) DISABLE NOVALIDATE);
INSERT INTO t (id) VALUES (1);
INSERT INTO t VALUES (2, 11);
--> FAILED: a row for t breaks the constraint CHECK (n < 10)
ALTER TABLE t CHANGE id code int;
INSERT INTO t VALUES (NULL, 1);
--> FAILED: a row for t breaks the constraint code NOT NULL
ALTER TABLE t CHANGE n m int;
--> FAILED: constraint small must be dropped first
ALTER TABLE t DROP CONSTRAINT small;
ALTER TABLE t DROP CONSTRAINT small;
--> FAILED: there is no constraint small
INSERT INTO t VALUES (2, 11);
SELECT * FROM t;
--> 1	7
--> 2	11
ALTER TABLE t ADD CONSTRAINT one UNIQUE (code, n) DISABLE NOVALIDATE;
SHOW CREATE TABLE t;
--> CREATE TABLE `t`(
-->   `code` int CONSTRAINT `given` NOT NULL, 
-->   `n` int CONSTRAINT `constraint_2` DEFAULT 7, 
-->   CONSTRAINT `fk` FOREIGN KEY (`code`) REFERENCES `default`.`parent`(`id`) DISABLE NOVALIDATE, 
-->   CONSTRAINT `one` UNIQUE (`code`, `n`) DISABLE NOVALIDATE)
--> ROW FORMAT SERDE 
-->   'org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe' 
--> STORED AS INPUTFORMAT 
-->   'org.apache.hadoop.mapred.TextInputFormat' 
--> OUTPUTFORMAT 
-->   'org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat'
--> LOCATION
-->   '/user/hive/warehouse/t'
--> TBLPROPERTIES (
-->   'bucketing_version'='1')

ALTER TABLE t ADD CONSTRAINT one UNIQUE (n) DISABLE;
--> FAILED: constraint one already exists
ALTER TABLE parent ADD CONSTRAINT again PRIMARY KEY (id) DISABLE;
--> FAILED: only one primary key
CREATE TABLE bad (k int PRIMARY KEY ENABLE);
--> FAILED: not enforced
CREATE TABLE bad (k int NOT NULL ENABLE VALIDATE);
--> FAILED: NOVALIDATE
CREATE EXTERNAL TABLE bad (k int NOT NULL);
--> FAILED: external table
CREATE TABLE bad (k int) PARTITIONED BY (p int NOT NULL);
--> FAILED: partition column
CREATE TABLE bad (k int DEFAULT 'seven');
--> FAILED: does not suit
CREATE TABLE bad (k int DEFAULT length('seven'));
--> FAILED: must be a literal
ALTER TABLE t SET TBLPROPERTIES ('EXTERNAL' = 'TRUE');
--> FAILED: external table
CREATE TABLE bad (k int CHECK (k + 1));
--> FAILED: boolean
CREATE TABLE bad (k string, FOREIGN KEY (k) REFERENCES parent (id) DISABLE);
--> FAILED: the types
CREATE TABLE bad (k int, FOREIGN KEY (k) REFERENCES t (n) DISABLE);
--> FAILED: primary or unique key

-- Hive wants a DEFAULT to have the column's own type.
SET hivelet.strict=true;
CREATE TABLE inexact (x double DEFAULT 1);
--> FAILED: Hive does not accept a DEFAULT of type int for a column of type double
CREATE TABLE exact (x double DEFAULT CAST(1 AS double));
