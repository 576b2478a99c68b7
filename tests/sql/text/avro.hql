-- A table with no schema of its own has that of its columns, and finds fields by name.
CREATE TABLE people (name string, dropped array<int>, id int, home struct<city:string,floor:int>) STORED AS AVRO;
INSERT INTO people SELECT 'ada', array(1, NULL), 1, named_struct('city', 'Bath', 'floor', 2)
UNION ALL SELECT NULL, NULL, 2, NULL;
CREATE EXTERNAL TABLE reordered (id bigint, added date, name string) STORED AS AVRO
    LOCATION '/user/hive/warehouse/people';
SELECT * FROM reordered ORDER BY id;
--> 1	NULL	ada
--> 2	NULL	NULL

-- A schema gives the columns, and the defaults and other names of their fields.
dfs -put person.avsc /person.avsc;
CREATE TABLE evolved STORED AS AVRO TBLPROPERTIES ('avro.schema.url'='hdfs:///person.avsc');
LOAD DATA INPATH '/user/hive/warehouse/people' INTO TABLE evolved;
SELECT id, full_name, home, work, grade, since, hex(code), marks FROM evolved ORDER BY id;
--> 1	ada	{"zip":99,"city":"Bath"}	{"zip":99,"city":"Oslo"}	B	1970-01-02	FF61	{"x":[1.5]}
--> 2	NULL	NULL	{"zip":99,"city":"Oslo"}	B	1970-01-02	FF61	{"x":[1.5]}

-- Rows are written by it.
INSERT INTO evolved SELECT 3, 'cy', work, work, 'A', since, code, marks FROM evolved WHERE id = 1;
SELECT full_name, home.city, grade, hex(code), marks FROM evolved WHERE id = 3;
--> cy	Oslo	A	FF61	{"x":[1.5]}
INSERT INTO evolved SELECT NULL, full_name, home, work, grade, since, code, marks FROM evolved;
--> FAILED: cannot write column id: the Avro schema does not allow NULL there
INSERT INTO evolved SELECT id, full_name, home, work, 'C', since, code, marks FROM evolved;
--> FAILED: 'C' is not a symbol
INSERT INTO evolved SELECT id, full_name, home, work, grade, since, cast('abc' AS binary), marks FROM evolved;
--> FAILED: a value has 3 bytes, but the Avro schema says 2

-- What does not resolve is an error, not a NULL.
CREATE EXTERNAL TABLE needy STORED AS AVRO LOCATION '/user/hive/warehouse/evolved' TBLPROPERTIES (
    'avro.schema.literal'='{"type":"record","name":"r","fields":[{"name":"age","type":"int"},{"name":"home","type":"int"}]}');
SELECT age FROM needy;
--> FAILED: field age: the file lacks it
SELECT home FROM needy;
--> FAILED: field home: what the file holds cannot be read as int

-- Schemas that no table can have.
CREATE TABLE bad STORED AS AVRO TBLPROPERTIES ('avro.schema.literal'='{"type":"record",');
--> FAILED: not valid JSON
CREATE TABLE bad STORED AS AVRO
    TBLPROPERTIES ('avro.schema.literal'='{"type":"record","name":"r","fields":[{"name":"a","type":"text"}]}');
--> FAILED: the type 'text' is not defined
CREATE TABLE bad STORED AS AVRO
    TBLPROPERTIES ('avro.schema.literal'='{"type":"record","name":"r","fields":[{"name":"a","type":["int","string"]}]}');
--> FAILED: UNIONTYPE
CREATE TABLE bad STORED AS AVRO
    TBLPROPERTIES ('avro.schema.literal'='{"type":"record","name":"r","fields":[{"name":"a","type":["null","r"]}]}');
--> FAILED: its type holds itself
CREATE TABLE bad (m map<int,int>) STORED AS AVRO;
--> FAILED: the keys of an Avro map must be strings
CREATE TABLE bad (`a b` int) STORED AS AVRO;
--> FAILED: Avro cannot name a field 'a b'

-- Hive's schema for a timestamp has milliseconds.
SET hivelet.insert.check=false;
CREATE TABLE times STORED AS AVRO AS SELECT timestamp '1969-12-31 23:59:59.123456' AS t, date '0001-01-01' AS d;
--> WARNING: without the last digits of its fraction
SET hivelet.hive.version=2;
INSERT INTO times VALUES ('1000-01-01 00:00:00', '0001-01-01');
SET hivelet.hive.version=4;
SET hive.local.time.zone=Asia/Tokyo;
SELECT * FROM times ORDER BY t;
--> 1000-01-01 00:00:00	0001-01-01
--> 1969-12-31 23:59:59.123	0001-01-01
