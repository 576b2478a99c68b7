-- A file that is added to an old partition is checked and converted as that partition is read: with its own
-- properties, and those that it inherits.
CREATE TABLE t (id int, name string) PARTITIONED BY (p int);
ALTER TABLE t ADD PARTITION (p = 1);
ALTER TABLE t SET SERDEPROPERTIES ('field.delim' = ',');
INSERT OVERWRITE DIRECTORY '/in' SELECT explode(array('name;id', 'ann;1'));
LOAD DATA INPATH '/in' INTO TABLE t PARTITION (p = 1);
SELECT * FROM t;
--> 1	ann	1

-- As with INSERT, the partition takes the table's columns, so no loaded value is lost.
CREATE TABLE b (id int) PARTITIONED BY (p int) CLUSTERED BY (id) INTO 2 BUCKETS STORED AS ORC;
INSERT INTO b VALUES (1, 1);
ALTER TABLE b ADD COLUMNS (name string);
CREATE TABLE source STORED AS ORC AS SELECT 2 AS id, 'bo' AS name;
LOAD DATA INPATH '/user/hive/warehouse/source' INTO TABLE b PARTITION (p = 1);
SELECT * FROM b ORDER BY id;
--> 1	NULL	1
--> 2	bo	1
