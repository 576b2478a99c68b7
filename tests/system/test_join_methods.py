"""Every way of joining, for every kind of join and either build side, against sqlite's answers on the same rows."""
import random
import sqlite3

from support import HiveletTest

ENGINES = {
    "one thread": "SET hivelet.threads=1;",
    "small batches": "SET hivelet.threads=3; SET hivelet.split.size=2k; SET hivelet.batch.rows=37;",
    "spilling": "SET hivelet.threads=2; SET hivelet.split.size=4k; SET hivelet.memory.limit=1k;",
}
COLUMNS = "id int, sparse bigint, k int, low int, high int, d double, s string"
CONDITIONS = {
    "Hash join": [
        "a.id = b.id", "a.k = b.id", "a.low = b.id AND a.k = b.k", "a.sparse = b.sparse", "a.s = b.s AND a.k = b.k",
        "a.low <=> b.low", "a.s <=> b.s AND a.d <=> b.d", "a.k = b.k AND (a.id + b.id) % 97 = 0"],
    "Range join": [
        "a.id BETWEEN b.low AND b.high", "b.id BETWEEN a.low AND a.high", "a.low < b.high AND a.high > b.low",
        "a.low > b.high + 900", "a.d <= b.d AND a.s > b.s AND (a.id + b.id) % 50 = 0",
        "a.k = b.k AND a.id >= b.low AND a.id < b.high + 200", "a.s >= b.s AND a.s <= b.s AND a.id <> b.id",
        "a.id < b.id AND a.low >= b.low AND a.low <= b.high", "NOT (a.high < b.low OR a.low > b.high)",
        "a.id >= b.low AND (a.id < b.high OR b.high IS NULL)", "b.s IS NULL OR a.s > b.s",
        "(a.low IS NULL OR a.low <= b.high) AND (b.low < a.high OR a.high IS NULL)",
        "(b.low IS NULL OR b.low <= a.low) AND (a.low <= b.high OR a.low IS NULL)",
        "abs(a.low - b.high) < 3", "a.id - b.low = 1", "a.k = b.k AND a.d > b.d AND 0.5 >= a.d - b.d"],
    "looks each row up by": [
        "a.id = b.id OR a.low = b.high", "a.s = b.s OR a.low <=> b.low OR a.sparse = b.sparse",
        "a.id = b.low OR b.low IS NULL", "a.low IS NULL OR (b.id = 7 AND a.k > 1) OR a.s = b.s",
        "CASE WHEN a.k = 1 THEN a.id = b.id WHEN b.k = 2 THEN a.low = b.high END",
        "a.k = b.k AND (a.id = b.low OR a.s = b.s)", "a.k <=> b.k AND a.low IN (b.low, b.high)",
        "a.low = coalesce(b.low, a.low)", "CASE WHEN a.k = 1 THEN b.id WHEN a.k = 2 THEN b.high END = a.low"],
}
QUERIES = [
    *(f"SELECT a.id, b.id AS other, b.s FROM {{}} a {kind} JOIN {{}} b ON {{}}"
      for kind in ("INNER", "LEFT", "RIGHT", "FULL")),
    *(f"SELECT a.id, 0 AS other, a.s FROM {{}} a WHERE {test} (SELECT 1 FROM {{}} b WHERE {{}})"
      for test in ("EXISTS", "NOT EXISTS", "a.k = 3 OR EXISTS")),
]
# Aggregates of b for each row, or group of rows, of a.
CALLS = "count(b.low), sum(b.high), min(b.s), max(b.d * 2), CAST(avg(b.d) * 1024 AS int)"
RUNNING_QUERIES = [
    f"SELECT a.id, count(*), {CALLS} FROM big a JOIN small b ON {{}} GROUP BY a.id",
    f"SELECT a.k, count(*), {CALLS} FROM big b, small a WHERE {{}} GROUP BY a.k",
    f"SELECT a.id, {CALLS} FROM small a LEFT JOIN big b ON {{}} GROUP BY a.id",
    f"SELECT {CALLS} FROM big b RIGHT JOIN small a ON {{}}",
    "SELECT a.id, (SELECT count(*) FROM big b WHERE {}) FROM small a",
]
# These count the row that has no match, so they must be joined pair by pair.
OTHER_QUERIES = [f"SELECT a.id, {call} FROM small a LEFT JOIN big b ON {{}} GROUP BY a.id"
                 for call in ("count(*)", "count(1)", "sum(coalesce(b.low, 5))")]
RUNNING_CONDITIONS = ["b.low <= a.low", "b.low < a.high - 500", "a.s <= b.s", "b.d > a.d", "a.k = b.k AND b.d >= a.d"]
DIGEST = ("SELECT count(*), count(id), count(other), sum(id * 7 % 1009), sum(other * 11 % 1013), "
          "sum(id * other % 1019), sum(length(s)) FROM ({}) j")


def random_rows(rng, count):
    def maybe(value):
        return None if rng.random() < 0.05 else value

    lows = [rng.randrange(1000) for _ in range(count)]
    return [(i, maybe(rng.randrange(-300, 300) * 10 ** 15), maybe(rng.randrange(4)), maybe(low),
             maybe(low + rng.choice([-1, 0, 2, 5, 5, 60])), maybe(rng.randrange(-40, 40) / 4),
             maybe("the same long start " * rng.randrange(2) + str(rng.randrange(150)))) for i, low in enumerate(lows)]


def text(rows):
    return ["\t".join("NULL" if cell is None else str(cell) for cell in row) for row in rows]


class JoinMethods(HiveletTest):
    def setUp(self):
        super().setUp()
        self.sqlite = sqlite3.connect(":memory:")
        self.addCleanup(self.sqlite.close)
        rng = random.Random(3)
        for name, count in (("big", 900), ("small", 200)):
            rows = random_rows(rng, count)
            self.sqlite.execute(f"CREATE TABLE {name} ({COLUMNS.replace('string', 'text')})")
            self.sqlite.executemany(f"INSERT INTO {name} VALUES (?, ?, ?, ?, ?, ?, ?)", rows)
            (self.folder / name).write_text("\n".join(text(rows)).replace("NULL", r"\N"))
            self.sql(rf"""CREATE TABLE {name} ({COLUMNS}) ROW FORMAT DELIMITED FIELDS TERMINATED BY '\t';
                          LOAD DATA LOCAL INPATH '{name}' INTO TABLE {name};""")

    def test_answers(self):
        for method, conditions in CONDITIONS.items():
            for condition in conditions:
                plan = self.sql("EXPLAIN " + QUERIES[0].format("big", "small", condition))
                self.assertIn(method, " ".join(plan), condition)
                queries = [DIGEST.format(query.format(*tables, condition))
                           for query in QUERIES for tables in (("big", "small"), ("small", "big"))]
                expected = text(self.sqlite.execute(query.replace("<=>", "IS")).fetchone() for query in queries)
                for name, settings in ENGINES.items():
                    with self.subTest(name, condition=condition):
                        self.assertEqual(self.sql(settings + ";".join(queries)), expected)

    def test_skewed_keys(self):
        """Half of the rows share one key, which the estimates cannot know, so a hash join must search among them."""
        conditions = ["a.id BETWEEN b.low AND b.high", "abs(a.d - b.d) < 0.3", "(a.low > b.high OR b.high IS NULL)"]
        for condition in conditions:
            skewed = f"greatest(a.id, 450) = greatest(b.id, 450) AND {condition}"
            queries = [DIGEST.format(query.format("big", "big", skewed)) for query in QUERIES]
            expected = text(self.sqlite.execute(query.replace("greatest", "max")).fetchone() for query in queries)
            self.assertIn("Hash join", " ".join(self.sql("EXPLAIN " + queries[0])))
            for name, settings in ENGINES.items():
                with self.subTest(name, condition=condition):
                    self.assertEqual(self.sql(settings + ";".join(queries)), expected)

    def test_running_aggregates(self):
        for condition in RUNNING_CONDITIONS:
            queries = [query.format(condition) for query in RUNNING_QUERIES + OTHER_QUERIES]
            if "a.k" not in condition:
                self.assertEqual(["Window" in " ".join(self.sql("EXPLAIN " + query)) for query in queries],
                                 [True] * len(RUNNING_QUERIES) + [False] * len(OTHER_QUERIES), condition)
            expected = sorted(line for query in queries for line in text(self.sqlite.execute(query)))
            for name, settings in ENGINES.items():
                with self.subTest(name, condition=condition):
                    self.assertEqual(sorted(self.sql(settings + ";".join(queries))), expected)
