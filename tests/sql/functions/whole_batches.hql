-- Many functions have a quicker way for a constant argument or for a usual value. Each must agree with the general way,
-- which a pattern that comes from a column takes.
CREATE TABLE n AS SELECT posexplode(split(space(2999), ' ')) AS (i, empty);

-- Times from the year 1 to 9999, by patterns with a fixed layout. The brackets of an optional part rule a layout out.
CREATE TABLE times AS SELECT empty, from_utc_timestamp((i * 105000001L - 62135596800L) * 1000, 'UTC') AS t FROM n;
SELECT count(*) FROM times WHERE date_format(t, 'ss.mm.HH dd/MM/yyyy') = date_format(t, concat('[ss.mm.HH dd/MM/yyyy]', empty));
--> 3000
SELECT count(*) FROM times WHERE unix_timestamp(date_format(t, "yyyyMMdd'T'HHmmss"), "yyyyMMdd'T'HHmmss") = unix_timestamp(t);
--> 3000
SELECT count(*) FROM times WHERE CAST(CAST(t AS string) AS timestamp) = t AND CAST(CAST(t AS string) AS date) = to_date(t);
--> 3000
SELECT from_unixtime(s, 'yyyy-MM') FROM (SELECT explode(array(0L, 253402300800L, NULL)) AS s) t;
--> 1970-01
--> +10000-01
--> NULL
SELECT unix_timestamp('2023-02-30', 'yyyy-MM-dd'), unix_timestamp('2023-13-01', 'yyyy-MM-dd'), unix_timestamp('2023/01/01', 'yyyy-MM-dd'), unix_timestamp('0000-01-01', 'yyyy-MM-dd');
--> 1677542400	NULL	NULL	NULL

-- Casts of whole columns, with odd values among the usual ones.
SELECT s, CAST(s AS int), CAST(s AS decimal(4,1)), CAST(s AS double), CAST(s AS date)
FROM (SELECT explode(array('12', '-7.5', '', NULL, ' 3 ', '1e2', '1234.5', '123456789012', '2024-02-29 x', '2023-02-29')) AS s) t;
--> 12	12	12.0	12.0	NULL
--> -7.5	-7	-7.5	-7.5	NULL
--> 	NULL	NULL	NULL	NULL
--> NULL	NULL	NULL	NULL	NULL
-->  3 	3	3.0	3.0	NULL
--> 1e2	NULL	100.0	100.0	NULL
--> 1234.5	1234	NULL	1234.5	NULL
--> 123456789012	NULL	NULL	1.23456789012E11	NULL
--> 2024-02-29 x	NULL	NULL	NULL	2024-02-29
--> 2023-02-29	NULL	NULL	NULL	NULL

-- Texts of 0 to 90 bytes, so that some end before, at and after the end of a block. A tenth are not ASCII.
CREATE TABLE texts AS SELECT empty, concat(substr(translate(repeat(md5(CAST(i AS string)), 3), '012', ', K'), 1, i % 89), if(i % 10 = 0, 'é', '')) AS s FROM n;
SELECT count(*) FROM texts WHERE split(s, ',') = split(s, '(,)') AND split(s, '[, é]+') = split(s, '([, é]+)')
  AND regexp_replace(s, '[^a-f]', '-') = regexp_replace(s, '([^a-f])', '-') AND regexp_replace(s, '\\d+?', '-') = regexp_replace(s, '(\\d)', '-');
--> 3000
SELECT count(*) FROM texts WHERE replace(s, ',', ';') = replace(s, concat(',', empty), ';')
  AND translate(s, 'ab,', 'x') = translate(s, concat('ab,', empty), 'x') AND instr(reverse(s), 'a3') = locate('a3', reverse(s))
  AND lower(upper(s)) = translate(s, 'K', 'k');
--> 3000
SELECT count(*) FROM texts WHERE (s LIKE '%a_%3') = (s RLIKE '^.*a..*3$') AND (s RLIKE '(?i)\\dk') = (s RLIKE concat('\\dK', empty));
--> 3000

-- A long text is searched a few places at a time.
SELECT length(regexp_replace(repeat('é', 20000), '(?<=é)é', '')), regexp_extract(concat(repeat('ab', 32), 'ac', space(20000)), 'b(a)c'),
  regexp_replace(concat('a', repeat('b', 64), repeat('a', 20000)), '\\Ga', '') = concat(repeat('b', 64), repeat('a', 20000));
--> 1	a	true

-- A list grows in segments, and keeps its order.
SET hivelet.threads=1;
SELECT length(concat_ws('', collect_list(s))) = sum(length(s)), size(collect_list(s)) FROM texts;
--> true	3000
SELECT collect_list(i) = sort_array(collect_list(2999 - i)), percentile(i % 7, array(0, 0.5, 1)) FROM n;
--> true	[0.0,3.0,6.0]
SELECT percentile_disc(x, array(0, 0.5, 1)) FROM (SELECT explode(array(double('NaN'), 2, double('Infinity'), double('NaN'), 1)) AS x) t;
--> [1.0,Infinity,NaN]

-- An array or a map that all rows share is searched for a whole batch at once. The first of equal items counts.
SELECT sum(array_position(l, i)), count(if(array_contains(l, nullif(i, 4)), 1, NULL)), sum(m[CAST(i AS string)])
FROM n, (SELECT array(NULL, 2, 4, 2, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 5000) AS l,
           str_to_map(concat_ws(',', collect_list(concat(i * 3, ':', i)))) AS m FROM n) shared;
--> 131	13	499500.0
