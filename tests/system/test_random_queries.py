"""Random queries give the same rows however they are run, and the same as SQLite where it means the same by them.

What varies is the file format, the engine's settings and the state of the statistics. The tests also read EXPLAIN
ANALYZE, since agreeing answers say nothing about a path that no query took."""
import contextlib
import itertools
import re
import shutil
import sqlite3
import unittest

from random_sql import (COLUMNS, FORMATS, SEEDS, Generator, LargeGenerator, PairsGenerator, StarGenerator, answers,
                        outputs, to_sqlite, values_source)
from support import HiveletTest

# The optimiser leaves alone what is only a few batches long, so small batches make it rewrite small queries.
SETTINGS = {
    "every rewrite": "SET hivelet.batch.rows=1;",
    "parallel": "SET hivelet.threads=3; SET hivelet.batch.rows=4; SET hivelet.split.size=64;",
    "spilling": "SET hivelet.memory.limit=1k; SET hivelet.batch.rows=16;",
    "default": "",
}
STATISTICS = ["as written", "replaced files", "wrong", "analyzed", "missing"]

# How each rewrite and method shows in the text of a step of EXPLAIN ANALYZE.
SIGNS = {
    "filter pushdown": r"^Scan .* where ",
    "partition pruning": r"partitions: (\d) of (?!\1)",
    "bucket pruning": r"bucket files: (\d+) of (?!\1 )",
    "no rows at all": r"^Values: 0 rows",
    "top N": r"keeps only the first",
    "top N of each partition": r"only ranks up to",
    "shared subplan": r"its input is drawn at another use",
    "eager aggregation": r"final_(count|avg)\(",
    "eager aggregation under CASE": r"\(CASE WHEN .* THEN (sum|count)\(",
    "several DISTINCT calls": r"^(Distinct|Group by) .*\bcopy\b",
    "cascading grouping sets": r"makes only the finest copy",
    "null-safe key": r"^Hash join .*<=>",
    "semi join": r"join \(semi\)",
    "anti join": r"join \(anti\)",
    "mark join": r"join \(exists\)",
    "range join": r"^Range join",
    "join by any key": r"looks each row up by",
    "join by a band": r"^Range join.* abs\(\S+ - \S+\) <",
    "join by an array's items": r"explode\(array_distinct\(",
    "running aggregation": r"^Range join.* \(?lead\(",
    "running aggregation of groups": r"^Window .*partial_final_",
    "as-of join": r"^Range join.*last_value\(",
    "unmatched rows": r"^Filter .*NOT matched",
    "eager aggregation under a cross join": r"^Group by all\b",
    "nested-loop join": r"^Nested-loop join",
    "left build side": r"holds the first input",
    "bucket map join": r"^Bucket map join",
    "sort-merge bucket join": r"^Sort-merge bucket join",
    "runtime filter": r"is not in runtime filter",
    "parallel scan": r"^Scan .* in parallel",
    "spilling join": r"^Hash join .* spilled",
    "spilling GROUP BY": r"^Group by .* spilled",
    "spilling sort": r"^Sort by .* spilled",
}


def sqlite_answers(tables, queries):
    with contextlib.closing(sqlite3.connect(":memory:")) as database:
        database.create_function("concat", 2, lambda a, b: None if a is None or b is None else a + b)
        for table in tables:
            database.execute(f"CREATE TABLE {table.name} ({', '.join(column.name for column in COLUMNS)})")
            database.executemany(f"INSERT INTO {table.name} VALUES ({', '.join('?' * len(COLUMNS))})", table.rows)
        return [sorted("\t".join("NULL" if value is None else str(value) for value in row)
                       for row in database.execute(to_sqlite(sql))) for sql in queries]


def steps_of(drawing):
    """The text of each step of a drawn plan, on one line."""
    return [" ".join(step.replace("│", " ").split()) for step in re.split("[├└]─", "\n".join(drawing))]


def scan_of(steps, table):
    return next(step for step in steps if step.startswith(f"Scan {table}"))


def rows_read(scan):
    return int(re.search(r"read ([\d,]+) row", scan)[1].replace(",", ""))


class RandomQueries(HiveletTest):
    def create_tables(self, tables, file_format):
        shutil.rmtree(self.root, ignore_errors=True)
        self.sql("".join(table.setup(file_format) for table in tables))

    def edit_metastore(self, script):
        with contextlib.closing(sqlite3.connect(self.root / "metastore.db")) as metastore:
            metastore.executescript(script)

    def set_statistics(self, tables, file_format, state):
        analyze = "".join(f"ANALYZE TABLE {table.stored_name(file_format)} COMPUTE STATISTICS FOR COLUMNS;"
                          for table in tables)
        if state == "analyzed":
            self.sql(analyze)
        elif state == "missing":
            self.edit_metastore("DELETE FROM files;")
        elif state == "wrong":
            self.sql(analyze)
            self.edit_metastore("""
                UPDATE files SET row_count = CASE size % 3 WHEN 0 THEN 0 WHEN 1 THEN 1 ELSE 1000000000 END;
                UPDATE column_statistics SET row_count = 1, null_count = 0, min = '7', max = '7',
                    distinct_count = CASE table_id % 2 WHEN 0 THEN 1 ELSE 1000000000 END;""")
        elif state == "replaced files":
            # The metastore comes to describe one other row in each table, and then the real files are put back.
            kept = shutil.copytree(self.warehouse, self.folder / "kept")
            self.sql("".join(f"TRUNCATE TABLE {table.stored_name(file_format)};"
                             + table.insert(file_format, values_source([[7, "z", 7, 7, "z", 1]]))
                             for table in tables) + analyze)
            shutil.rmtree(self.warehouse)
            kept.rename(self.warehouse)

    def check(self, settings, queries, expected, explained):
        """Checks the answers, and returns the steps of each of the queries that are to be explained."""
        results = outputs(self, settings, queries + [f"EXPLAIN ANALYZE {sql}" for sql in explained])
        for sql, wanted, got in zip(queries, expected, map(sorted, results)):
            self.assertTrue(got == wanted, f"{sql}\n{got[:20]}\nbut expected:\n{wanted[:20]}")
        return [steps_of(drawing) for drawing in results[len(queries):]]

    def reference_answers(self, tables, queries):
        """Those of text files on one thread with the optimiser off, which SQLite confirms where it can."""
        setup = "SET hivelet.optimize=false; SET hivelet.threads=1;" + "".join(table.setup("text") for table in tables)
        expected = answers(self, setup, [query.sql for query in queries])
        self.assertTrue(any(expected))
        portable = [(query.sql, got) for query, got in zip(queries, expected) if query.portable]
        for (sql, got), wanted in zip(portable, sqlite_answers(tables, [sql for sql, _ in portable])):
            self.assertTrue(got == wanted, f"{sql}\n{got[:20]}\nbut in SQLite:\n{wanted[:20]}")
        return expected

    def test_all_ways_agree_on_small_tables(self):
        steps, states = [], itertools.cycle(STATISTICS)
        kinds = [(0, Generator, 200), (2, StarGenerator, 30), (1, PairsGenerator, 50)]
        for seed, (turn, kind, count) in itertools.product(SEEDS, kinds):
            generator = kind(seed)
            queries = [generator.query() for _ in range(count)]
            expected = self.reference_answers(generator.tables, queries)
            texts = [query.sql for query in queries]

            # From one seed to the next, each format meets other settings and other statistics.
            for position, (file_format, state) in enumerate(zip(FORMATS, states)):
                way = list(SETTINGS)[(seed + turn + position) % len(SETTINGS)]
                with self.subTest(seed=seed, generator=kind.__name__, format=file_format, way=way, statistics=state):
                    self.create_tables(generator.tables, file_format)
                    self.set_statistics(generator.tables, file_format, state)
                    steps += itertools.chain(*self.check(SETTINGS[way], texts, expected, texts[position // 2::4]))

        self.assertEqual([name for name, sign in SIGNS.items() if not any(re.search(sign, step) for step in steps)], [])

    def check_reading(self, file_format, plans):
        """Scans are parallel, and read less where a range or a runtime filter lets them."""
        whole = scan_of(plans["whole table"], "facts")
        self.assertIn("in parallel", whole)
        for name in plans if file_format != "CSV" else []:  # CSV's keys are casts, which no filter passes
            if name.startswith("filter of"):
                self.assertIn("is not in runtime filter", " ".join(plans[name]), name)

        skipping = ["range", "list", "range of text", "filter of numbers", "filter of text"]
        for name in skipping if file_format in ("ORC", "Parquet") else []:
            self.assertLess(rows_read(scan_of(plans[name], "facts")), 0.6 * rows_read(whole), name)
        for name in ["filter of partitions", "filter of buckets"][:1 if file_format == "CSV" else 2]:
            self.assertLess(rows_read(scan_of(plans[name], "parts")),
                            0.6 * rows_read(scan_of(plans["whole partitioned table"], "parts")), name)

    def test_all_ways_agree_on_large_tables(self):
        spilling = {"join": "Hash join", "groups": "Group by", "sort": "Sort by", "window": "Window"}
        for seed in SEEDS[::3]:
            generator = LargeGenerator(seed)
            named = generator.queries()
            expected = dict(zip(named, sqlite_answers(generator.tables, named.values())))
            scans = [name for name in named if name not in spilling]
            states = itertools.cycle(["replaced files", "wrong", "missing"])

            for file_format, state in zip(FORMATS, itertools.islice(states, seed // 3, None)):
                with self.subTest(seed=seed, format=file_format, statistics=state):
                    self.create_tables(generator.tables, file_format)
                    settings = "SET hivelet.threads=3; SET hivelet.split.size=128k;"
                    texts = [named[name] for name in scans]
                    plans = self.check(settings, texts, [expected[name] for name in scans], texts)
                    self.check_reading(file_format, dict(zip(scans, plans)))

                    self.set_statistics(generator.tables, file_format, state)
                    plans = self.check(settings + "SET hivelet.memory.limit=256k;", list(named.values()),
                                       list(expected.values()), [named[name] for name in spilling])
                    for title, steps in zip(spilling.values(), plans):
                        self.assertTrue(any(step.startswith(title) and "spilled" in step for step in steps), steps)


if __name__ == "__main__":
    unittest.main()
