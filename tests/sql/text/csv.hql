-- OpenCSVSerde reads quotes, gives only strings, and has no NULL marker.
CREATE TABLE csv (id int, a string, b string) ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.OpenCSVSerde';
LOAD DATA LOCAL INPATH 'quoted.csv' INTO TABLE csv;
--> NOTICE: 1 blank line
--> WARNING: 2 line(s)
SET hivelet.load.check=false;
LOAD DATA LOCAL INPATH 'quoted.csv' OVERWRITE INTO TABLE csv;
SELECT array(id, a, b) FROM csv;
--> ["1","plain","quoted"]
--> ["2","a,b","say \"hi\""]
--> ["3","back\\slash \"q\"","N"]
--> ["4","",""]
--> ["5",null,null]
--> [null,null,null]
--> ["6",null,null]
--> ["7","spaced","in\"si\"de"]

INSERT OVERWRITE TABLE csv VALUES (1, 'a,"b"\\', NULL);
SELECT array(id, a, b) FROM csv;
--> ["1","a,\"b\"\\",""]
CREATE EXTERNAL TABLE lines (line string) LOCATION '/user/hive/warehouse/csv';
SELECT * FROM lines;
--> "1","a,""b""\\",
INSERT INTO csv VALUES (1, 'two\nlines', '');
--> FAILED: column a: the value 'two...' holds a line break

ALTER TABLE csv SET SERDEPROPERTIES ('separatorChar'='¦', 'quoteChar'='\'', 'escapeChar'='!');
INSERT OVERWRITE TABLE csv VALUES (1, 'it\'s¦!', '§');
SELECT * FROM lines;
--> '1'¦'it!'s¦!!'¦'§'
SELECT * FROM csv;
--> 1	it's¦!	§
ALTER TABLE csv SET SERDEPROPERTIES ('separatorChar'='!');
--> FAILED: must differ
ALTER TABLE csv SET SERDEPROPERTIES ('quoteChar'='«');
--> FAILED: quoteChar must be an ASCII character

-- CREATE TABLE AS spells values as Java does, and INSERT as CAST does. A partition column keeps its type.
CREATE TABLE spelled PARTITIONED BY (p) ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.OpenCSVSerde'
AS SELECT 7.50 AS d, 1 < 2 AS b, 1 > 2 AS p;
INSERT INTO spelled VALUES (CAST(8 AS decimal(4, 1)), false, true);
SELECT d, b, NOT p FROM spelled;
--> 7.5	true	true
--> 8.0	FALSE	false
