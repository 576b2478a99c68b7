-- Numbers, dates and timestamps are parsed a column at a time, whether or not all lines have as many fields.
CREATE TABLE lines (line string) LOCATION '/fields';
CREATE EXTERNAL TABLE fields (n int, d date, t timestamp, s string)
ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' NULL DEFINED AS '-' LOCATION '/fields';
INSERT INTO lines VALUES ('-12,2024-02-29,2023-12-31 23:59:59.999999999,-'), ('-,-,-,--'),
    ('123456789,0000-01-01,1969-12-31T23:59:59.5,'), (',0001-01-01,2020-01-02 03:04:05.12345678,x');
SELECT n, d, t, concat('[', s, ']') FROM fields;
--> -12	2024-02-29	2023-12-31 23:59:59.999999999	NULL
--> NULL	NULL	NULL	[--]
--> 123456789	0000-01-01	1969-12-31 23:59:59.5	[]
--> NULL	0001-01-01	2020-01-02 03:04:05.12345678	[x]

INSERT OVERWRITE TABLE lines VALUES ('1,2020-01-02'), ('2,2020-01-03,2020-01-03 00:00:00,a,b,c');
SELECT * FROM fields;
--> 1	2020-01-02	NULL	NULL
--> 2	2020-01-03	2020-01-03 00:00:00	a

-- Every line is too short.
INSERT OVERWRITE TABLE lines VALUES ('1,2020-01-02'), ('2,2020-01-03');
SELECT * FROM fields;
--> 1	2020-01-02	NULL	NULL
--> 2	2020-01-03	NULL	NULL
