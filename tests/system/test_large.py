"""Groups, joins, sorts and windows over enough rows to use every path: several workers, radix partitions and spills.

The answers are worked out here in Python, from the same seeded rows.
"""
import bisect
import itertools
import random
import resource
import subprocess
import unittest
from collections import Counter, defaultdict

from support import BINARY, SANITIZED, HiveletTest

ROWS = 300_000
ENGINES = {
    "one thread": "SET hivelet.threads=1;",
    "four threads": "SET hivelet.threads=4; SET hivelet.split.size=200k;",
    "spilling": "SET hivelet.threads=3; SET hivelet.split.size=200k; SET hivelet.memory.limit=2m;",
}


def line(*cells):
    return "\t".join("NULL" if cell is None else str(cell) for cell in cells)


class Large(HiveletTest):
    @classmethod
    def setUpClass(cls):
        rng = random.Random(7)
        keys = (None if rng.random() < 0.01 else 5 if rng.random() < 0.1 else rng.randrange(ROWS) for _ in range(ROWS))
        cls.rows = [(i, key, rng.randrange(-1000, 1000), f"s{rng.randrange(5000)}") for i, key in enumerate(keys)]

    def setUp(self):
        super().setUp()
        text = "".join(line(*row) + "\n" for row in self.rows).replace("NULL", r"\N")
        (self.folder / "t.tsv").write_text(text)
        self.sql(r"""CREATE TABLE t (id INT, k BIGINT, v INT, s STRING) ROW FORMAT DELIMITED FIELDS TERMINATED BY '\t';
                     LOAD DATA LOCAL INPATH 't.tsv' INTO TABLE t;""")

    def check(self, query, expected, ordered=False):
        expected = [line(*row) for row in expected]
        for name, settings in ENGINES.items():
            with self.subTest(name, query=query):
                got = self.sql(settings + query)
                pairs = zip(got, expected) if ordered else zip(sorted(got), sorted(expected))
                self.assertEqual(next(((a, b) for a, b in pairs if a != b), None), None)
                self.assertEqual(len(got), len(expected))

    def test_scans_and_limits_keep_file_order(self):
        self.check("SELECT * FROM t", self.rows, ordered=True)
        positive = [row[:1] for row in self.rows if row[2] > 0]
        self.check("SELECT id FROM t WHERE v > 0 LIMIT 50000 OFFSET 60000", positive[60000:110000], ordered=True)

    def test_group_by(self):
        groups = defaultdict(list)
        for row in self.rows:
            groups[row[1]].append(row)
        self.check("SELECT k, count(*), sum(v), max(s), size(collect_list(id)) FROM t GROUP BY k",
                   [(k, len(g), sum(r[2] for r in g), max(r[3] for r in g), len(g)) for k, g in groups.items()])
        self.check("SELECT count(DISTINCT k), count(DISTINCT s, v) FROM t",
                   [(len(groups) - 1, len({row[2:] for row in self.rows}))])

    def test_joins(self):
        uses = Counter(row[1] for row in self.rows)
        pairs = [(i, k, self.rows[k][3]) for i, k, v, _ in self.rows if k is not None and v < self.rows[k][2]]
        left = [(row[0], None, None) for row in self.rows if row[1] is None or row[2] >= self.rows[row[1]][2]]
        matched = {k for _, k, _ in pairs}
        right = [(None, row[0], row[3]) for row in self.rows if row[0] not in matched]
        query = "SELECT a.id, b.id, b.s FROM t a {} JOIN t b ON a.k = b.id AND a.v < b.v"
        self.check(query.format("INNER"), pairs)
        self.check(query.format("FULL"), pairs + left + right)
        self.check("SELECT id FROM t a WHERE NOT EXISTS (SELECT 1 FROM t b WHERE b.k = a.id)",
                   [row[:1] for row in self.rows if row[0] not in uses])
        self.check("SELECT count(*) FROM t a LEFT SEMI JOIN t b ON a.k = b.k", [(ROWS - uses[None],)])

    def test_join_on_a_key_too_common_for_memory(self):
        few = "(SELECT id, id % 2 AS odd, repeat(s, 30) AS s FROM t WHERE id < 3 UNION ALL SELECT 3, 2, '') few"
        many = "(SELECT id, id % 2 AS odd, repeat(s, 30) AS s FROM t) many"
        pairs = [(few[0], many[0]) for few in self.rows[:3] for many in self.rows
                 if few[0] % 2 == many[0] % 2 and few[3] == many[3] and few[0] < many[0]]
        self.check(f"""SET hivelet.optimize=false; SELECT few.id, many.id FROM {few} LEFT JOIN {many}
                       ON few.odd = many.odd AND (few.s = many.s OR few.id < 0) AND few.id < many.id""",
                   pairs + [(3, None)])

    def test_sorts(self):
        expected = sorted(self.rows, key=lambda row: (row[3], -row[2], row[0]))
        self.check("SELECT * FROM t ORDER BY s, v DESC, id", expected, ordered=True)
        self.check("SELECT * FROM t ORDER BY s, v DESC, id LIMIT 3000", expected[:3000], ordered=True)
        signs = sorted((str(row[2] > 0).lower(),) for row in self.rows)
        self.check("SELECT v > 0 FROM t ORDER BY v > 0", signs, ordered=True)

    def test_windows(self):
        keys = {"s": lambda row: row[3], "id % 3": lambda row: row[0] % 3, "1 + 1": lambda row: 0}
        for key, partition_of in keys.items():
            expected = []
            for _, group in itertools.groupby(sorted(self.rows, key=partition_of), partition_of):
                rows = list(group)
                sums = [0, *itertools.accumulate(row[2] for row in rows)]
                expected += [(row[0], n + 1, len(rows), sums[n + 1],
                              sums[min(n + 3, len(rows))] - sums[max(n - 20000, 0)],
                              rows[n + 7][3] if n + 7 < len(rows) else None) for n, row in enumerate(rows)]
            self.check(f"""SELECT id, rank() OVER w, count(*) OVER (PARTITION BY {key}), sum(v) OVER w,
                               sum(v) OVER (PARTITION BY {key} ORDER BY id
                                            ROWS BETWEEN 20000 PRECEDING AND 2 FOLLOWING),
                               lead(s, 7) OVER w
                           FROM t WINDOW w AS (PARTITION BY {key} ORDER BY id)""", expected)

    def test_rollup_and_cube(self):
        for clause, masks in (("ROLLUP", (0, 1, 3, 7)), ("CUBE", range(8))):
            expected = []
            for mask in masks:
                groups = defaultdict(list)
                for i, key, value, text in self.rows[:100000]:
                    group = (None if mask & 4 else i % 3, None if mask & 2 else text[:3], None if mask & 1 else key)
                    groups[group].append(value)
                expected += [(*group, mask, len(values), sum(values), min(values)) for group, values in groups.items()]
            query = f"""SELECT a, b, k, grouping__id, count(*), sum(v), min(v)
                        FROM (SELECT id % 3 AS a, substr(s, 1, 3) AS b, k, v FROM t WHERE id < 100000) x
                        GROUP BY {clause} (a, b, k)"""
            self.assertIn("rolled up", " ".join(self.sql("EXPLAIN " + query)))
            self.check(query, expected)

    def test_first_ranks_of_each_partition(self):
        orders = {"v DESC": lambda row: -row[2], "k NULLS FIRST": lambda row: -1 if row[1] is None else row[1],
                  "concat('a long start', s)": lambda row: row[3], "v / 8": lambda row: row[2]}
        for order, value_of in orders.items():
            expected = []
            for part in range(1000):
                rows = self.rows[part::1000]
                third = sorted(map(value_of, rows))[2]
                best = [(row[0], value_of(row)) for row in rows if value_of(row) <= third]
                expected += [(i, 1 + sum(other < value for _, other in best)) for i, value in best]
            self.check(f"""SELECT * FROM (SELECT id, rank() OVER (PARTITION BY id % 1000 ORDER BY {order}) AS r
                                          FROM t) x WHERE r <= 3""", expected)

    def test_range_join(self):
        keys = sorted(row[1] for row in self.rows if row[1] is not None)
        pairs = sum(bisect.bisect_right(keys, i + v % 3) - bisect.bisect_left(keys, i) for i, _, v, _ in self.rows)
        query = "SELECT count(*) FROM t a JOIN t b ON a.k BETWEEN b.id AND b.id + pmod(b.v, 3)"
        self.assertEqual(self.sql(ENGINES["four threads"] + query), [str(pairs)])

    def test_groups_on_integers_that_spread_as_they_come(self):
        for key, key_of in {"id % 50000, v % 2": lambda row: (row[0] % 50000, row[2] % 2 * (-1 if row[2] < 0 else 1)),
                            "if(id % 99999 = 0, id * 99L, -id DIV 3)":
                                lambda row: (row[0] * 99 if row[0] % 99999 == 0 else -(row[0] // 3),)}.items():
            self.check(f"SELECT {key}, count(*) FROM t GROUP BY {key}",
                       [(*group, count) for group, count in Counter(map(key_of, self.rows)).items()])

    def test_groups_whose_rows_come_together(self):
        """Such rows make a worker flush its table. Each key here comes back later, and so is in two tables."""
        keys = 200_000
        grouped = f"""SELECT count(*) AS n, collect_list(id) AS ids
                      FROM t LATERAL VIEW explode(array(1, 2, 3, 4)) e AS z GROUP BY concat('key ', id % {keys})"""
        self.check(f"SELECT n, count(*) FROM ({grouped}) g GROUP BY n", [(4, 2 * keys - ROWS), (8, ROWS - keys)])
        in_order = f"SELECT count(*) FROM ({grouped}) g WHERE n = 8 AND ids = sort_array(ids)"
        self.assertEqual(self.sql(ENGINES["one thread"] + in_order), [str(ROWS - keys)])

    def test_with_query_that_is_read_twice(self):
        self.check("""WITH w AS (SELECT id, collect_list(s) AS a, sum(v) AS v FROM t GROUP BY id)
                      SELECT x.id, y.a[0] FROM w x JOIN w y ON x.id = y.id + 1 WHERE x.v > 990""",
                   [(row[0], before[3]) for before, row in zip(self.rows, self.rows[1:]) if row[2] > 990])

    def test_top_n_with_nulls_and_ties_in_the_first_key(self):
        for order, sign, nulls in (("k NULLS LAST", 1, 1), ("k NULLS FIRST", 1, -1), ("k DESC NULLS LAST", -1, 1)):
            best = sorted(self.rows, key=lambda row: (nulls * (row[1] is None), sign * (row[1] or 0), -row[0]))
            self.check(f"SELECT * FROM t ORDER BY {order}, id DESC LIMIT 40", best[:40], ordered=True)

    def test_distinct_values_and_percentiles_of_sliding_frames(self):
        width, expected = 3000, []
        for part in range(2):
            rows, ordered, counts, total = self.rows[part:80000:2], [], Counter(), 0
            for n, row in enumerate(rows):
                for step, (_, key, value, _) in [(1, row)] + ([(-1, rows[n - width - 1])] if n > width else []):
                    counts[value] += step
                    total += step * value * (counts[value] == max(step, 0))
                    if counts[value] == 0:
                        del counts[value]
                    if key is not None and step > 0:
                        bisect.insort(ordered, key)
                    elif key is not None:
                        del ordered[bisect.bisect_left(ordered, key)]
                median = (ordered[(len(ordered) - 1) // 2] + ordered[len(ordered) // 2]) / 2
                expected.append((row[0], len(counts), total, f"[{ordered[0]}.0,{median},{ordered[-1]}.0]"))
        self.check(f"""SELECT id, count(DISTINCT v) OVER w, sum(DISTINCT v) OVER w,
                           percentile(k, array(0, 0.5, 1)) OVER w
                       FROM t WHERE id < 80000 WINDOW w AS (PARTITION BY id % 2 ORDER BY id ROWS {width} PRECEDING)""",
                   expected)

    @unittest.skipIf(SANITIZED, "sanitizers reserve terabytes of addresses")
    def test_many_threads_in_a_small_address_space(self):
        size = 400 << 20
        done = self.hivelet("-S", "-e", """SET hivelet.threads=64; SET hivelet.split.size=50k;
            SELECT count(*) FROM (SELECT a.id, max(b.s) FROM t a JOIN t b ON a.id = b.id GROUP BY a.id, a.s) g""",
                            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (size, size)))
        self.assertEqual(done.stdout, f"{ROWS}\n", done.stderr)

    @unittest.skipIf(SANITIZED, "sanitizers add memory of their own")
    def test_memory_stays_near_the_limit(self):
        big = ("(SELECT id * 20 + n AS id, concat(repeat(s, 8), n) AS s "
               "FROM t LATERAL VIEW posexplode(split(space(9), ' ')) e AS n, x)")
        queries = [f"SELECT count(*) FROM (SELECT id, max(s) FROM {big} b GROUP BY id, s) g",
                   f"SELECT count(*) FROM {big} a JOIN {big} b ON a.id = b.id AND a.s = b.s",
                   f"SELECT count(s) FROM (SELECT s FROM {big} b ORDER BY id DESC LIMIT 9999999) o",
                   f"SELECT max(r) FROM (SELECT row_number() OVER (ORDER BY s, id) r FROM {big} b) w"]
        for query in queries:
            with self.subTest(query):
                script = f"SET hivelet.memory.limit=16m; SET hivelet.threads=2; {query}"
                done = subprocess.run(["time", "-f", "%M", BINARY, "-S", "-e", script], env=self.env,
                                      capture_output=True, text=True, check=True)
                self.assertEqual(done.stdout, f"{10 * ROWS}\n")
                self.assertLess(int(done.stderr) / 1024, 90)  # megabytes; the rows are about 200
