-- A map's entries come in the order of a Java HashMap, at any depth. "Aa" and "BB" share a bucket, and keep their order.
CREATE TABLE maps STORED AS AVRO AS SELECT
    map('foo', 1, 'BB', 2, 'bar', 3, 'Aa', 4, 'é', 5, '😀', 6) AS m,
    array(named_struct('inner', map('z', map('y', 1, 'x', 2), 'a', map('q', 3)))) AS nested,
    str_to_map('q:,l:,k:,j:,i:,h:,g:,f:,e:,d:,c:,b:,a:') AS thirteen;
SELECT m, nested FROM maps;
--> {"BB":2,"Aa":4,"bar":3,"foo":1,"😀":6,"é":5}	[{"inner":{"a":{"q":3},"z":{"x":2,"y":1}}}]
-- The thirteenth entry doubles the buckets, so that "q" no longer shares one with "a".
SELECT concat_ws('', map_keys(thirteen)) FROM maps;
--> abcdefghijklq

-- Hive's schema for a timestamp has milliseconds, so a longer fraction is refused.
CREATE TABLE times (t timestamp) STORED AS AVRO;
INSERT INTO times VALUES ('2024-01-02 03:04:05.678');
INSERT INTO times VALUES ('2024-01-02 03:04:05.678901');
--> FAILED: cannot write column t: the value "2024-01-02 03:04:05.678901" would read back without the last digits
-- A schema of the table's own can have more digits.
ALTER TABLE times SET TBLPROPERTIES ('avro.schema.literal'='{"type": "record", "name": "times", "fields": [
    {"name": "t", "type": [{"type": "long", "logicalType": "timestamp-micros"}, "null"]}]}');
INSERT INTO times VALUES ('1969-12-31 23:59:59.999999'), (NULL);
SELECT t FROM times ORDER BY t NULLS FIRST;
--> NULL
--> 1969-12-31 23:59:59.999999
--> 2024-01-02 03:04:05.678
