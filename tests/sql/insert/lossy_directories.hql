-- A value that a table would refuse is written to a directory as Hive writes it, with a warning.
INSERT OVERWRITE DIRECTORY '/text' SELECT 1, array('');
--> WARNING: 1 value(s) will read back differently
INSERT OVERWRITE DIRECTORY '/avro' STORED AS AVRO SELECT TIMESTAMP '2024-01-02 03:04:05.123456' AS at;
--> WARNING: 1 value(s) will read back differently
CREATE EXTERNAL TABLE t (at timestamp) STORED AS AVRO LOCATION '/avro';
SELECT * FROM t;
--> 2024-01-02 03:04:05.123
