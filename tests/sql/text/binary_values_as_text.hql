-- A column of binary values that is changed to text reads as it would from a file of text.
SET hive.metastore.disallow.incompatible.col.type.changes=false;
CREATE TABLE flags (flag boolean, price decimal(4,2)) STORED AS RCFILE;
INSERT INTO flags VALUES (true, 1.5), (false, 2), (NULL, NULL);
ALTER TABLE flags REPLACE COLUMNS (flag string, price string);
SELECT * FROM flags;
--> true	1.50
--> false	2.00
--> NULL	NULL

-- Hive's readers of Parquet and ORC differ.
CREATE TABLE flags_parquet STORED AS PARQUET AS SELECT true AS flag, array(false, NULL) AS more;
CREATE TABLE flags_orc STORED AS ORC AS SELECT * FROM flags_parquet;
ALTER TABLE flags_parquet REPLACE COLUMNS (flag varchar(3), more array<string>);
ALTER TABLE flags_orc REPLACE COLUMNS (flag varchar(3), more array<string>);
SELECT * FROM flags_parquet;
--> tru	["false",null]
SELECT * FROM flags_orc;
--> TRU	["FALSE",null]
