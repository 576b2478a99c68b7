"""Comparisons between any two types give the same rows with the optimiser as without. Pruning, ranges, runtime filters
and bucket joins all reason about values without running the comparison, and each type has its own trap for them."""
import itertools
import random
import unittest

from random_sql import SEEDS, answers
from support import HiveletTest

NUMBERS = ["0", "1", "-1", "2", "127", "128", "-129", "1.5", "0.1", "16777217", "4294967297", "9007199254740993"]
FLOATS = NUMBERS + ["-0.0", "NaN", "Infinity"]
TEXTS = ["", "a", "a ", "ab", "abcd", "B", "é", "1", "01", "1.0", "1.5", "2020-01-02", "2020-1-2"]
TIMES = ["2020-01-02", "2020-01-02 00:00:00.000001", "2020-01-03", "1969-12-31 23:59:59.5", "1500-03-01", "9999-12-31"]
# Each type, and the texts that its values are cast from.
TYPES = {"tinyint": NUMBERS, "int": NUMBERS, "bigint": NUMBERS, "decimal(5,2)": NUMBERS, "decimal(30,1)": NUMBERS,
         "float": FLOATS, "double": FLOATS, "string": TEXTS, "varchar(3)": TEXTS, "char(3)": TEXTS, "date": TIMES,
         "timestamp": TIMES}
LAYOUTS = ["(v {}, n int) STORED AS ORC", "(v {}, n int) STORED AS PARQUET", "(n int) PARTITIONED BY (v {})",
           "(v {}, n int) CLUSTERED BY (v) SORTED BY (v) INTO 4 BUCKETS",
           "(v {}, n int) CLUSTERED BY (v) INTO 2 BUCKETS TBLPROPERTIES ('bucketing_version'='2')"]


def can_compare(a, b):
    return (TYPES[a] is TIMES) == (TYPES[b] is TIMES) or TEXTS in (TYPES[a], TYPES[b])


class Generator:
    """Has two tables for each type. A row has a value v, and a number n of its own by which the answers name it."""

    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.tables = [(f"t{i}", kind) for i, kind in enumerate(list(TYPES) * 2)]

    def constant(self, kind):
        return f"CAST('{self.rng.choice(TYPES[kind])}' AS {kind})" if self.rng.random() < 0.95 else "NULL"

    def setup(self):
        script, numbers = "", itertools.count()
        for name, kind in self.tables:
            script += f"CREATE TABLE {name} {self.rng.choice(LAYOUTS).format(kind)};"
            for size in (1, 2, 6):  # small files have narrow ranges
                rows = ", ".join(f"({self.constant(kind)}, {next(numbers)})" for _ in range(size))
                script += f"INSERT INTO {name} (v, n) VALUES {rows};\n"
        return script

    def table_like(self, kind):
        same = self.rng.random() < 0.3
        return self.rng.choice([(name, other) for name, other in self.tables
                                if (other == kind if same else can_compare(kind, other))])

    def test(self, column, kind):
        other = self.table_like(kind)[1]
        x, y = self.constant(other), self.constant(other)
        sign = self.rng.choice(["=", "=", "<=>", "<>", "<", "<=", ">", ">="])
        return self.rng.choice([f"{column} {sign} {x}", f"{x} {sign} {column}", f"{column} IN ({x}, {y})",
                                f"{column} BETWEEN {x} AND {y}", f"({column} = {x} OR {column} IS NULL)"])

    def query(self):
        left, kind = self.rng.choice(self.tables)
        right, other = self.table_like(kind)
        test = self.rng.choice([self.test("b.v", other), "b.n % 3 = 0"])
        sign = self.rng.choice(["=", "=", "=", "<=>", "<", ">="])
        return self.rng.choice([
            f"SELECT n FROM {left} WHERE {self.test('v', kind)}",
            f"SELECT min(n), count(*) FROM {left} GROUP BY v HAVING {self.test('v', kind)}",
            f"SELECT a.n, b.n FROM {left} a JOIN {right} b ON a.v {sign} b.v WHERE {test}",
            f"SELECT a.n, b.n FROM {left} a {self.rng.choice(['RIGHT', 'FULL'])} JOIN {right} b ON a.v {sign} b.v",
            f"SELECT n FROM {left} WHERE v IN (SELECT v FROM {right} b WHERE {test})"])


class RandomTypes(HiveletTest):
    def test_shortcuts_change_no_answer(self):
        for seed in SEEDS:
            generator = Generator(seed)
            setup, queries = generator.setup(), [generator.query() for _ in range(500)]
            expected = answers(self, setup + "SET hivelet.optimize=false;", queries)
            self.assertTrue(any(expected))
            got = answers(self, setup + "SET hivelet.batch.rows=1;", queries)
            for query, wanted, rows in zip(queries, expected, got):
                with self.subTest(seed=seed, query=query):
                    self.assertEqual(rows, wanted)


if __name__ == "__main__":
    unittest.main()
