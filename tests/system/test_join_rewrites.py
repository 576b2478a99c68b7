"""Joins that SQLite cannot check, because they use arrays or wrap around, against the answers without the optimiser."""
import random

from support import HiveletTest


def integers(bits):
    most = 2 ** (bits - 1) - 1
    edges = (0, most, -most - 1, most // 2, -most // 2, -most // 50, most * 97 // 100)
    return [value for edge in edges for value in range(edge - 2, edge + 3) if -most - 1 <= value <= most]


REALS = ["NaN", "Infinity", "-Infinity", "-0.0", 0, 0.1, 0.2, 0.3, 1.1, 2.1, 3.1, 1e-30, 2 ** 24, 2 ** 24 + 2, 2 ** 53,
         2 ** 53 + 2, 3e38, -3e38, 1.7e308, -1.7e308]
VALUES = {
    "tinyint": integers(8), "smallint": integers(16), "int": integers(32), "bigint": integers(64),
    "float": REALS, "double": REALS, "string": [*REALS, "x"],
    "decimal(9,2)": [0, 0.1, 0.3, 1.1, 2.1, -0.9, 9999999.99, 9999998.99, -9999999.99],
    "decimal(38,0)": [0, 1, 3, *(sign * (10 ** 38 - k) for sign in (1, -1) for k in (1, 2, 3))],
    "decimal(38,30)": [0, 1, "1.000000000000000000000000000001", "0.999999999999999999999999999999", 2, 3],
    "date": ["0001-01-01", "1969-12-31", "1970-01-01", "1970-01-02", "1970-01-04", "9999-12-30", "9999-12-31"],
}
BANDS = ["{} = 1", "{} BETWEEN -2 AND 0", "abs({}) <= 1", "2 > abs({})", "{} >= 2", "{} < -0.2", "abs({}) / 2 <= 0.5",
         "{} / 3 = 1 / 3", "CAST({} AS float) <= 1"]
KINDS = ["JOIN", "LEFT JOIN", "RIGHT JOIN", "FULL JOIN"]
DIGEST = "SELECT count(*), sum(hash(a.id, b.id)), sum(a.id * b.id) FROM {} a {} {} b ON {}"


class JoinRewrites(HiveletTest):
    def assert_same_unoptimised(self, queries):
        script = ";".join(queries)
        expected = self.sql("SET hivelet.optimize=false;" + script)
        for settings in ("", "SET hivelet.threads=2; SET hivelet.batch.rows=7; SET hivelet.memory.limit=1k;"):
            self.assertEqual(list(zip(queries, self.sql(settings + script))), list(zip(queries, expected)))

    def test_bands_at_the_ends_of_each_type(self):
        tables = {kind: f"t{number}" for number, kind in enumerate(VALUES)}
        for kind, values in VALUES.items():
            rows = ", ".join(f"'{value}'" for value in values)
            self.sql(f"""CREATE TABLE {tables[kind]} AS SELECT id, CAST(v AS {kind}) AS v
                         FROM (SELECT posexplode(array(NULL, {rows})) AS (id, v)) t""")

        mixed = [("int", "bigint"), ("tinyint", "decimal(9,2)"), ("bigint", "float"),
                 ("decimal(38,0)", "decimal(38,30)")]
        for left, right in [*zip(VALUES, VALUES), *mixed]:
            difference = "datediff(a.v, b.v)" if left == "date" else "(a.v - b.v)"
            queries = [DIGEST.format(tables[left], "JOIN", tables[right], band.format(difference)) for band in BANDS]
            with self.subTest(left=left, right=right):
                self.assertIn("Range join", " ".join(self.sql("EXPLAIN " + queries[2])))
                self.assert_same_unoptimised(queries)

    def test_array_contains(self):
        rng = random.Random(5)

        def item():
            return rng.choice(["NULL", *map(str, range(30))])

        rows = ", ".join(f"({i}, {item()}, if({i % 9 == 0}, NULL, array(0, {item()}, {item()}, {item()}, {item()})))"
                         for i in range(60))
        self.sql(f"CREATE TABLE t (id int, k int, items array<int>); INSERT INTO t VALUES {rows}")
        conditions = ["array_contains(a.items, b.k)", "array_contains(b.items, a.k) AND a.id < b.id",
                      "array_contains(array(a.k, a.k, a.id), b.k)"]
        queries = [DIGEST.format("t", kind, "t", condition) for kind in KINDS for condition in conditions]
        queries += [f"SELECT count(*), sum(id) FROM t a WHERE {test} (SELECT 1 FROM t b WHERE {condition})"
                    for test in ("EXISTS", "NOT EXISTS", "id = 3 OR EXISTS") for condition in conditions]
        self.assertIn("Hash join", " ".join(self.sql("EXPLAIN " + queries[0])))
        self.assert_same_unoptimised(queries)

    def test_an_array_is_not_held_once_for_each_item(self):
        self.sql("""CREATE TABLE numbers AS SELECT n FROM (SELECT posexplode(split(space(999), ' ')) AS (n, z)) t;
                    CREATE TABLE lists STORED AS ORC AS SELECT collect_list(n) AS items FROM numbers GROUP BY n % 40""")
        query = "SELECT sum({}) FROM numbers JOIN lists ON array_contains(items, n)"
        self.assertIn("holds the second input", " ".join(self.sql("EXPLAIN " + query.format("n"))))
        self.assertIn("holds the first input", " ".join(self.sql("EXPLAIN " + query.format("size(items)"))))
        self.assertEqual(self.sql(query.format("size(items)")), ["25000"])
