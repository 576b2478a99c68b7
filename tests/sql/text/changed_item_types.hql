-- Every batch of a file is decoded by the types that it was written with, whatever the batch before was converted to.
SET hivelet.batch.rows=1;
SET hive.metastore.disallow.incompatible.col.type.changes=false;
CREATE TABLE in_avro STORED AS AVRO AS
    SELECT array(n + 0.5) AS a, named_struct('x', n * 3000000000) AS s FROM (SELECT explode(array(0, 1, 2)) AS n) t;
CREATE TABLE in_rcfile STORED AS RCFILE AS SELECT * FROM in_avro;
CREATE TABLE in_sequence ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.lazybinary.LazyBinarySerDe'
    STORED AS SEQUENCEFILE AS SELECT * FROM in_avro;
ALTER TABLE in_avro REPLACE COLUMNS (a array<string>, s struct<x:int>);
ALTER TABLE in_rcfile REPLACE COLUMNS (a array<string>, s struct<x:int>);
ALTER TABLE in_sequence REPLACE COLUMNS (a array<string>, s struct<x:int>);
SELECT * FROM in_avro;
--> ["0.5"]	{"x":0}
--> ["1.5"]	{"x":null}
--> ["2.5"]	{"x":null}
SELECT * FROM in_rcfile;
--> ["0.5"]	{"x":0}
--> ["1.5"]	{"x":null}
--> ["2.5"]	{"x":null}
SELECT * FROM in_sequence;
--> ["0.5"]	{"x":0}
--> ["1.5"]	{"x":null}
--> ["2.5"]	{"x":null}
