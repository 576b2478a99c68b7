"""The benchmark's cases. Most end in a small aggregate, so that they time the operator and not the printing."""
from dataclasses import dataclass


@dataclass
class Case:
    name: str
    sql: str
    duckdb: str = ""  # where its dialect differs
    check: tuple[str, str] | None = None  # for a write: the queries that compare what each wrote
    in_mean: bool = True


COLUMNS = "id, user_id, item_id, quantity, price, score, sold, url, tags, props"
TSV = r"FORMAT csv, DELIMITER '\t', HEADER false, QUOTE ''"
DIGEST = "SELECT count(*), sum(id), sum(price), max(url), min(sold) FROM"
FILTERED = "SELECT sum(price) FROM {} WHERE quantity > 15 AND item_id < 50000"
GROUPED = "SELECT quantity, count(*), sum(price), avg(score), max(url) FROM {} GROUP BY quantity"
BUCKET_JOIN = "SELECT u.country, sum(s.price) FROM sales s JOIN users u ON s.user_id = u.id GROUP BY u.country"
NO_BUCKETS = "SET hive.optimize.bucketmapjoin=false; SET hive.auto.convert.sortmerge.join=false;"
LOOKUP = "SELECT count(*), sum(price) FROM sales WHERE user_id = 4242"
LOOKUPS = "".join(f"SELECT count(*), sum(price) FROM sales WHERE user_id = {key};" for key in range(4240, 4250))

CASES = [
    Case("count", "SELECT count(*) FROM sales"),
    Case("filtered sum", FILTERED.format("sales")),
    Case("filtered sums of doubles and times",
         "SELECT sum(score), sum(price * quantity), count(*) FROM sales "
         "WHERE sold >= '2024-06-01 00:00:00' AND score < 500"),
    Case("LIKE", "SELECT count(*) FROM sales WHERE url LIKE '%/12%ref=ad'"),
    Case("regular expression",
         "SELECT regexp_extract(url, 'ref=([a-z]+)', 1), count(*) FROM sales WHERE url RLIKE '^/(shop|cart)/[0-9]+5' "
         "GROUP BY regexp_extract(url, 'ref=([a-z]+)', 1)",
         "SELECT regexp_extract(url, 'ref=([a-z]+)', 1), count(*) FROM sales "
         "WHERE regexp_matches(url, '^/(shop|cart)/[0-9]+5') GROUP BY 1"),
    Case("date functions",
         "SELECT date_format(sold, 'yyyy-MM'), sum(hour(sold)), max(datediff(sold, '2020-01-01')) FROM sales "
         "GROUP BY date_format(sold, 'yyyy-MM')",
         "SELECT strftime(sold, '%Y-%m'), sum(hour(sold)), max(sold::DATE - DATE '2020-01-01') FROM sales GROUP BY 1"),
    Case("string functions",
         "SELECT sum(length(concat(upper(substr(url, 2, 4)), '-', trim(tags)))), sum(instr(url, '?')), "
         "max(replace(tags, ',', ';')) FROM sales"),
    Case("get_json_object",
         "SELECT get_json_object(props, '$.os'), sum(CAST(get_json_object(props, '$.v') AS INT)) FROM sales "
         "GROUP BY get_json_object(props, '$.os')",
         "SELECT props->>'$.os', sum((props->>'$.v')::INT) FROM sales GROUP BY 1"),
    Case("split with explode",
         "SELECT tag, count(*) FROM sales LATERAL VIEW explode(split(tags, ',')) t AS tag GROUP BY tag",
         "SELECT tag, count(*) FROM (SELECT unnest(string_split(tags, ',')) AS tag FROM sales) GROUP BY tag"),
    Case("GROUP BY few keys",
         "SELECT region, quantity, count(*), sum(price), avg(score) FROM sales GROUP BY region, quantity"),
    Case("GROUP BY a million integers",
         "SELECT count(*), max(n), max(total) "
         "FROM (SELECT user_id, count(*) n, sum(price) total FROM flat GROUP BY user_id) t"),
    Case("GROUP BY many strings",
         "SELECT count(*), max(n), max(url) FROM (SELECT url, count(*) n FROM sales GROUP BY url) t"),
    Case("count distinct", "SELECT region, count(DISTINCT item_id) FROM sales GROUP BY region"),
    Case("collect_list",
         "SELECT count(*), max(size(l)) FROM (SELECT item_id, collect_list(url) l FROM sales GROUP BY item_id) t",
         "SELECT count(*), max(len(l)) FROM (SELECT item_id, list(url) l FROM sales GROUP BY item_id) t"),
    Case("bucket join", BUCKET_JOIN),
    Case("star join",
         "SELECT u.country, i.category, sum(s.price - i.cost) FROM sales s JOIN users u ON s.user_id = u.id "
         "JOIN items i ON s.item_id = i.id WHERE u.age < 40 GROUP BY u.country, i.category"),
    Case("large join off the bucket key",
         "SELECT r.reason, count(*), sum(s.price - r.amount) "
         "FROM sales s JOIN refunds r ON s.id = r.sale_id GROUP BY r.reason"),
    Case("NOT EXISTS",
         "SELECT count(*), sum(price) FROM sales s WHERE NOT EXISTS (SELECT 1 FROM refunds r WHERE r.sale_id = s.id)"),
    Case("top N", "SELECT id, price, url FROM sales ORDER BY price DESC, id LIMIT 100"),
    Case("full sort into a table",
         f"INSERT OVERWRITE TABLE flat_copy SELECT {COLUMNS} FROM sales ORDER BY sold, id",
         f"COPY (SELECT {COLUMNS} FROM sales ORDER BY sold, id) TO '@DIR@/out.tsv' ({TSV})",
         ("SELECT id FROM flat_copy LIMIT 1000 OFFSET 100000", "SET preserve_insertion_order=true; "
          "SELECT id FROM flat_written LIMIT 1000 OFFSET 100000")),
    Case("window rank",
         "SELECT count(*), sum(price) FROM (SELECT price, row_number() OVER (PARTITION BY item_id ORDER BY sold, id) r "
         "FROM sales) t WHERE r <= 3"),
    Case("window sliding sum",
         "SELECT max(recent), sum(gap) FROM (SELECT sum(price) OVER (PARTITION BY user_id ORDER BY id ROWS BETWEEN 2 "
         "PRECEDING AND CURRENT ROW) recent, quantity - lag(quantity) OVER (PARTITION BY user_id ORDER BY id) gap "
         "FROM sales) t"),
    Case("INSERT partitioned and bucketed",
         "INSERT OVERWRITE TABLE sales_copy PARTITION (region) SELECT * FROM sales",
         f"COPY (SELECT *, user_id % 32 AS bucket FROM sales) TO '@DIR@/out' "
         f"({TSV}, PARTITION_BY (region, bucket), OVERWRITE)",
         (f"{DIGEST} sales_copy", f"{DIGEST} sales_written")),
    Case("LOAD DATA",
         "LOAD DATA LOCAL INPATH '@DIR@/root/dfs/user/hive/warehouse/flat/000000_0' OVERWRITE INTO TABLE flat_copy",
         "ATTACH '@DIR@/out.db' AS db; CREATE OR REPLACE TABLE db.loaded AS FROM flat",
         (f"{DIGEST} flat_copy", f"ATTACH '@DIR@/out.db' AS db; {DIGEST} db.loaded")),
    Case("a million rows to a pipe", "SELECT id, user_id, price, sold, url FROM sales WHERE quantity <= 5",
         f"COPY (SELECT id, user_id, price, sold, url FROM sales WHERE quantity <= 5) TO '/dev/stdout' ({TSV})"),
    Case("gzip", FILTERED.format("zipped")),
    Case("OpenCSVSerde", "SELECT note, count(*), sum(CAST(amount AS DECIMAL(10,2))) FROM quoted GROUP BY note"),

    # Other shapes of data.
    Case("one huge file", GROUPED.format("flat")),
    Case("wide rows", "SELECT sum(c3), max(c50), sum(c99) FROM wide WHERE c10 > 100"),
    Case("long strings", "SELECT count(*), sum(length(body)) FROM notes WHERE body LIKE '%gift%'"),
    Case("skewed keys", "SELECT count(*), max(n) FROM (SELECT id, count(*) n FROM events GROUP BY id) t"),
    Case("many NULLs", "SELECT kind, label, count(*), sum(amount) FROM events GROUP BY kind, label"),
    Case("10,000 small files", "SELECT reason, sum(amount) FROM crumbs GROUP BY reason"),

    # Not text, won by skipping buckets, or there for comparison.
    Case("start-up", "SELECT 1", in_mean=False),
    Case("lookup in one bucket", LOOKUP, in_mean=False),
    Case("ten lookups", LOOKUPS, in_mean=False),
    Case("ten lookups, pruning off", "SET hive.tez.bucket.pruning=false;" + LOOKUPS, LOOKUPS, in_mean=False),
    Case("bucket join, shortcut off", NO_BUCKETS + BUCKET_JOIN, BUCKET_JOIN, in_mean=False),
    Case("Parquet filtered sum", FILTERED.format("sales_parquet"), in_mean=False),
    Case("Parquet GROUP BY", GROUPED.format("sales_parquet"), in_mean=False),
    Case("ORC filtered sum, DuckDB on Parquet", FILTERED.format("sales_orc"), FILTERED.format("sales_parquet"),
         in_mean=False),
    Case("ORC GROUP BY, DuckDB on Parquet", GROUPED.format("sales_orc"), GROUPED.format("sales_parquet"),
         in_mean=False),
    Case("Avro GROUP BY, DuckDB on text", GROUPED.format("sales_avro"), GROUPED.format("flat"), in_mean=False),
    Case("SequenceFile GROUP BY, DuckDB on text", GROUPED.format("sales_sequence"), GROUPED.format("flat"),
         in_mean=False),
    Case("RCFile GROUP BY, DuckDB on text", GROUPED.format("sales_rc"), GROUPED.format("flat"), in_mean=False),
]

SLIDING = "OVER (ORDER BY lo ROWS BETWEEN 10000 PRECEDING AND CURRENT ROW)"

# Shapes that a simple engine answers in quadratic time. Each runs on `points`, and on ten times its rows.
SHAPES = [
    Case("tuple NOT IN",
         "SELECT count(*) FROM points WHERE (x, country) NOT IN (SELECT y, country FROM points)"),
    Case("tuple IN under OR",
         "SELECT count(*) FROM points WHERE k < 100 OR (x, country) IN (SELECT y, country FROM points)"),
    Case("null-safe join",
         "SELECT count(*) FROM points a JOIN points b ON a.id = b.id OR (a.id IS NULL AND b.id IS NULL)"),
    Case("range join", "SELECT count(*), sum(b.k) FROM points a JOIN points b ON a.x * 10 + 3 BETWEEN b.lo AND b.hi"),
    Case("band join", "SELECT count(*) FROM points a JOIN points b ON abs(a.x - b.y) < 3"),
    Case("running total by a join",
         "SELECT sum(t) FROM (SELECT sum(b.k) t FROM points a JOIN points b ON b.lo <= a.lo GROUP BY a.lo) r"),
    Case("as-of join",
         "SELECT sum(k) FROM (SELECT b.k, row_number() OVER (PARTITION BY a.id ORDER BY b.lo DESC, b.id) n"
         " FROM points a JOIN points b ON a.country = b.country AND b.lo <= a.hi) r WHERE n = 1"),
    Case("latest row by an outer join",
         "SELECT count(*) FROM points a LEFT JOIN points b ON a.country = b.country AND a.lo < b.lo"
         " WHERE b.id IS NULL"),
    Case("join on either key", "SELECT count(*) FROM points a JOIN points b ON a.x = b.x OR a.y = b.y"),
    Case("key over three tables",
         "SELECT count(*) FROM points a, points b, points c WHERE a.x = c.id AND b.y = c.id AND a.k + b.k = 2 * c.k"),
    Case("three tables with equal countries",
         "SELECT count(*) FROM points s, points c, points o WHERE s.k = o.id AND o.x = c.id AND s.country = c.country"),
    Case("one array for every row",
         "SELECT sum(l[p.k]) FROM points p, (SELECT sort_array(collect_list(x)) l FROM points) t",
         "SELECT sum(l[p.k + 1]) FROM points p, (SELECT list_sort(list(x)) l FROM points) t"),
    Case("sliding count distinct", f"SELECT sum(n) FROM (SELECT count(DISTINCT x) {SLIDING} n FROM points) t"),
    Case("sliding median", f"SELECT sum(m) FROM (SELECT percentile(x, 0.5) {SLIDING} m FROM points) t",
         f"SELECT sum(m) FROM (SELECT median(x) {SLIDING} m FROM points) t"),
]
