"""Seeded random tables and queries. Every query has one right answer, up to the order of its rows."""
import os
import random
from collections import namedtuple

# HIVELET_SEEDS=100-199 runs other seeds, or more of them.
FIRST_SEED, _, LAST_SEED = os.environ.get("HIVELET_SEEDS", "1-3").partition("-")
SEEDS = range(int(FIRST_SEED), int(LAST_SEED or FIRST_SEED) + 1)

Column = namedtuple("Column", "name type")
Relation = namedtuple("Relation", "sql columns rows")  # rows is a rough bound, which keeps joins small
Query = namedtuple("Query", "sql portable")  # portable: to_sqlite makes it mean the same to SQLite

COLUMNS = [Column("k", "int"), Column("s", "string"), Column("a", "int"), Column("b", "bigint"),
           Column("t", "string"), Column("p", "int")]
WORDS = ["", "a", "ab", "b", "ba", "cat", "Dog", "é", "a somewhat longer string", "x y"]
MOST_ROWS = 3000
FORMATS = {
    "text": "STORED AS TEXTFILE",
    "CSV": "ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.OpenCSVSerde'",
    "JSON": "STORED AS JSONFILE",
    "ORC": "STORED AS ORC",
    "Parquet": "STORED AS PARQUET",
    "Avro": "STORED AS AVRO",
    "SequenceFile": "STORED AS SEQUENCEFILE",
    "RCFile": "STORED AS RCFILE",
}
CSV_NULL = "'~'"


def literal(value):
    if value is None:
        return "NULL"
    return f"'{value}'" if isinstance(value, str) else str(value)


def values_clause(rows):
    return ", ".join("(" + ", ".join(map(literal, row)) + ")" for row in rows)


def values_source(rows):
    return f"(VALUES {values_clause(rows)}) v ({', '.join(column.name for column in COLUMNS)})"


def to_sqlite(sql):
    return sql.replace("<=>", "IS")


def outputs(test, setup, statements, *args):
    """Runs the set-up and the statements in one process, and gives each statement's lines."""
    script = setup + "".join(f"SELECT '#';\n{sql};\n" for sql in statements)
    done = test.hivelet("-S", *args, stdin=script)
    results = []
    for line in done.stdout.split("\n")[:-1]:
        if line == "#":
            results.append([])
        else:
            results[-1].append(line)
    test.assertEqual(done.returncode, 0, f"{statements[len(results) - 1] if results else setup}\n{done.stderr}")
    return results


def answers(test, setup, queries, *args):
    """Each query's sorted lines, on a throwaway root."""
    return [sorted(lines) for lines in outputs(test, setup, queries, "--temp", *args)]


class RandomTable:
    """The same rows, under any format. The last column, p, may be a partition column."""

    def __init__(self, rng, name, most_rows=30):
        self.name = name
        self.partitioned = rng.random() < 0.5
        self.clustering = ""
        if rng.random() < 0.7:
            key = rng.choice(["k", "k", "k", "s", "k, s"])
            order = rng.choice(["", f"SORTED BY ({key})"])
            self.clustering = f"CLUSTERED BY ({key}) {order} INTO {rng.choice([1, 2, 2, 4, 4, 6])} BUCKETS"
        sizes = [rng.randint(most_rows // 30, most_rows) for _ in range(rng.choice([0, 1, 2, 2, 2, 3]))]
        self.inserts = [[self.row(rng) for _ in range(size)] for size in sizes]
        self.rows = [row for rows in self.inserts for row in rows]

    @staticmethod
    def row(rng):
        values = [rng.randint(-2, 12), rng.choice(WORDS), rng.randint(-5, 20), rng.randint(0, 6), rng.choice(WORDS),
                  rng.randint(0, 3)]
        return [None if rng.random() < 0.1 else value for value in values]

    def stored_name(self, file_format):
        """CSV holds only strings and no NULL, so there the rows are in another table, and this one is a view of it."""
        return f"{self.name}_csv" if file_format == "CSV" else self.name

    def insert(self, file_format, source):
        items = [f"coalesce(CAST({name} AS string), {CSV_NULL})" if self.holds_as_csv(file_format, name) else name
                 for name, _ in COLUMNS]
        return f"INSERT INTO {self.stored_name(file_format)} SELECT {', '.join(items)} FROM {source};\n"

    def holds_as_csv(self, file_format, column):
        return file_format == "CSV" and not (self.partitioned and column == COLUMNS[-1].name)

    def sources(self):
        """What each INSERT reads."""
        return [values_source(rows) for rows in self.inserts]

    def setup(self, file_format):
        name = self.stored_name(file_format)
        columns = [f"{column.name} {column.type}" for column in COLUMNS]
        partitioning = f"PARTITIONED BY ({columns.pop()})" if self.partitioned else ""
        script = f"CREATE TABLE {name} ({', '.join(columns)}) {partitioning} {self.clustering} {FORMATS[file_format]};"
        if name != self.name:
            items = [f"CAST(nullif({column}, {CSV_NULL}) AS {kind}) AS {column}"
                     if self.holds_as_csv(file_format, column) else column for column, kind in COLUMNS]
            script += f"CREATE VIEW {self.name} AS SELECT {', '.join(items)} FROM {name};"
        return script + "".join(self.insert(file_format, source) for source in self.sources())


class LargeTable(RandomTable):
    """Rows in rising order of b and t, and enough for several ORC row groups and Parquet pages in one file. They are
    computed from their numbers, which is far quicker than typing them."""

    def __init__(self, rng, name, sizes, partitioned=False, clustering=""):
        self.name, self.partitioned, self.clustering, self.sizes = name, partitioned, clustering, sizes
        self.step = rng.choice([7919, 104729, 1299709])
        self.rows = [self.numbered_row(n) for n in range(sum(sizes))]

    def numbered_row(self, n):
        x = n * self.step % 1009
        return [None if x % 17 == 0 else x % 15 - 2, None if x % 19 == 0 else WORDS[x % len(WORDS)],
                None if x % 23 == 0 else x % 26 - 5, None if x == 0 else n, f"w{n // 3 + 100000}", x % 4]

    def sources(self):
        words = ", ".join(map(literal, WORDS))
        items = ("if(x % 17 = 0, NULL, x % 15 - 2) AS k,"
                 f" if(x % 19 = 0, NULL, elt(x % {len(WORDS)} + 1, {words})) AS s,"
                 " if(x % 23 = 0, NULL, x % 26 - 5) AS a, if(x = 0, NULL, n) AS b, concat('w', n DIV 3 + 100000) AS t,"
                 " x % 4 AS p")
        first = 0
        for size in self.sizes:
            numbers = f"SELECT i + {first}L AS n FROM (SELECT posexplode(split(space({size - 1}), ' ')) AS (i, z)) e"
            yield f"(SELECT {items} FROM (SELECT n, int(n * {self.step} % 1009) AS x FROM ({numbers}) f) g) h"
            first += size


class Generator:
    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.tables = [RandomTable(self.rng, f"t{i}") for i in range(4)]
        self.names = 0
        self.portable = True
        self.last_relation = None

    def query(self):
        self.names, self.portable, self.last_relation = 0, True, None
        sql = self.relation(self.rng.choice([0, 1, 1, 2])).sql
        confuses_sqlite = "UNION ALL" in sql and ("RIGHT JOIN" in sql or "FULL JOIN" in sql)  # 3.40 may refuse it
        return Query(sql, self.portable and not confuses_sqlite)

    def chance(self, probability):
        return self.rng.random() < probability

    def hive_only(self, probability):
        chosen = self.chance(probability)
        self.portable &= not chosen
        return chosen

    def name(self, prefix):
        self.names += 1
        return f"{prefix}{self.names}"

    # Expressions. Integers stay small, so that nothing overflows.

    def column(self, scope, text=False, keys=False):
        names = [column.name for column in scope if (column.type == "string") == text]
        key_names = [name for name in names if name.endswith((".k", ".s"))]
        return self.rng.choice(key_names if keys and key_names else names) if names else self.constant(text)

    def constant(self, text):
        return literal(self.rng.choice(WORDS)) if text else f"({self.rng.randint(-2, 12)})"

    def value(self, scope, text=False, depth=2):
        if depth == 0 or self.chance(0.6):
            return self.column(scope, text) if self.chance(0.9) else self.constant(text)
        x, y = self.value(scope, text, depth - 1), self.value(scope, text, depth - 1)
        forms = [f"coalesce({x}, {y})", f"nullif({x}, {y})",
                 f"CASE WHEN {self.condition(scope, 0)} THEN {x} ELSE {y} END",
                 f"CASE WHEN {self.condition(scope, 0)} THEN {x} END"]
        if text:
            return self.rng.choice(forms + [f"concat({x}, {y})", f"substr({x}, 2, 3)"])
        return self.rng.choice(forms + [f"({x} + {y})", f"({x} - {y})", f"({x} % 9 * 2)", f"({x} % {y})", f"abs({x})",
                                        f"length({self.column(scope, True)})", f"({x} + {x})"])

    def condition(self, scope, depth=2):
        if depth and self.chance(0.4):
            x, y, z = (self.condition(scope, depth - 1) for _ in range(3))
            return self.rng.choice([f"({x} AND {y})", f"({x} OR {y})", f"({x} OR {y})", f"(NOT {x})",
                                    f"(({x} AND {y}) OR ({z} AND {x}))"])
        text = self.chance(0.25)
        x = self.value(scope, text, depth) if self.chance(0.6) else self.column(scope, text, keys=True)
        y = self.constant(text) if self.chance(0.7) else self.value(scope, text, 0)
        items = ", ".join(self.constant(text) for _ in range(self.rng.randint(1, 5)))
        items += self.rng.choice([", NULL", "", ""])
        sign = self.rng.choice(["=", "<>", "<", "<=", ">", ">=", "<=>"])
        return "(" + self.rng.choice([f"{x} {sign} {y}", f"{x} {sign} {y}", f"{y} {sign} {x}", f"{x} IS NULL",
                                      f"{x} IS NOT NULL", f"{x} IN ({items})", f"{x} NOT IN ({items})",
                                      f"{x} BETWEEN {y} AND {self.constant(text)}"]) + ")"

    def equality(self, left, right):
        text, keys = self.chance(0.2), self.chance(0.7)
        sides = [self.column(scope, text, keys) if self.chance(0.9) else self.value(scope, text)
                 for scope in (left, right)]
        self.rng.shuffle(sides)
        return f"{sides[0]} {'<=>' if self.chance(0.1) else '='} {sides[1]}"

    def keyless_test(self, left, right):
        """A join condition with no plain equality, of a kind that still need not try every pair."""
        if self.chance(0.5):
            left, right = right, left
        text = self.chance(0.2)
        x, y, z, w = (self.column(scope, text) for scope in (left, right, right, left))
        signs = self.rng.choices(["<", "<=", ">", ">="], k=2)
        if self.chance(0.2):
            difference = f"({self.column(left)} - {self.column(right)})"
            return self.rng.choice([f"abs{difference} < 2", f"{difference} {signs[0]} 3", f"{difference} = 1"])
        if self.hive_only(0.1):
            words = [self.column(scope, True) for scope in (left, left, right)]
            return f"array_contains(array({words[0]}, {words[1]}), {words[2]})"
        return self.rng.choice([
            f"({x} {signs[0]} {y} OR {self.rng.choice([x, y])} IS NULL)", f"NOT ({x} < {y} OR {w} > {z})",
            f"{x} = coalesce({y}, {w})", f"({self.equality(left, right)} OR {self.condition(right, 0)})",
            f"({x} = {y} OR ({x} IS NULL AND {y} IS NULL))", f"({x} BETWEEN {y} AND {z})", f"{x} {signs[0]} {y}",
            f"{x} {signs[0]} {y} AND {z} {signs[1]} {w}",
            f"({self.equality(left, right)} OR {self.equality(left, right)})",
            f"(({self.equality(left, right)} AND {self.condition(left, 0)}) OR {self.equality(left, right)})"])

    def subquery_condition(self, scope):
        inner = self.source(self.rng.choice([0, 0, 1]))
        tests = [self.equality(scope, inner.columns)] if self.chance(0.7) else []
        if self.chance(0.15):
            tests.append(self.keyless_test(scope, inner.columns))
        if self.chance(0.5):
            tests.append(self.condition(inner.columns + scope if self.chance(0.4) else inner.columns, 1))
        body = f"FROM {inner.sql}" + (" WHERE " + " AND ".join(tests) if tests else "")
        x, y, negation = self.column(scope), self.column(inner.columns), self.rng.choice(["", "NOT "])
        aggregate = f"{self.rng.choice(['count', 'min', 'max', 'sum'])}({y})"
        test = self.rng.choice([f"{negation}EXISTS (SELECT 1 {body})", f"{x} {negation}IN (SELECT {y} {body})",
                                f"{x} >= (SELECT {aggregate} {body})",
                                f"({x}, {self.column(scope, True)}) {negation}IN "
                                f"(SELECT {y}, {self.column(inner.columns, True)} {body})"])
        if self.chance(0.15):
            earlier = f"{self.column(inner.columns)} {self.rng.choice(['<', '<=', '>', '>='])} {self.column(scope)}"
            test = f"{x} >= (SELECT {aggregate} FROM {inner.sql} WHERE {earlier})"
        if self.hive_only(0.1):
            test = f"{x} {self.rng.choice(['<', '>=', '<>'])} {self.rng.choice(['ANY', 'ALL'])} (SELECT {y} {body})"
        return f"({test} OR {self.condition(scope, 0)})" if self.chance(0.3) else test

    def aggregate(self, scope):
        function = self.rng.choice(["count", "count", "sum", "min", "max"])
        text = function != "sum" and self.chance(0.3)
        argument = self.rng.choice(["", "", "DISTINCT "]) + self.value(scope, text, 1)
        if function == "count":
            return Column(f"count({'*' if self.chance(0.3) else argument})", "bigint")
        return Column(f"{function}({argument})", "string" if text else "bigint")

    def order(self, expressions):
        return ", ".join(f"{sql} {self.rng.choice(['ASC', 'DESC'])} NULLS {self.rng.choice(['FIRST', 'LAST'])}"
                         for sql in expressions)

    def window(self, scope):
        """Nothing here depends on the order of rows that tie."""
        x, key = self.column(scope), self.column(scope)
        partition = f"PARTITION BY {self.column(scope, self.chance(0.2), keys=True)}" if self.chance(0.8) else ""
        order = "ORDER BY " + self.order([key])
        frame = self.rng.choice(["", "RANGE BETWEEN 2 PRECEDING AND 1 FOLLOWING",
                                 "RANGE BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING"])
        function = self.rng.choice(["count", "sum", "min", "max"])
        return Column(self.rng.choice([f"rank() OVER ({partition} {order})", f"dense_rank() OVER ({partition} {order})",
                                       f"{function}({x}) OVER ({partition})",
                                       f"{function}({x}) OVER ({partition} {order} {frame})"]), "bigint")

    # Relations.

    def source(self, depth):
        alias = self.name("r")
        if depth and self.chance(0.6):
            again = self.last_relation and self.chance(0.4)  # as a WITH query that is used twice
            inner = self.last_relation = self.last_relation if again else self.relation(depth - 1)
            sql, columns, rows = f"({inner.sql})", inner.columns, inner.rows
        else:
            table = self.rng.choice(self.tables)
            sql, columns, rows = table.name, COLUMNS, len(table.rows) + 1
            if self.hive_only(0.05):
                sql += f" TABLESAMPLE (BUCKET {self.rng.randint(1, 2)} OUT OF {self.rng.choice([2, 3, 4, 8])} ON k)"
        return Relation(f"{sql} {alias}", [Column(f"{alias}.{name}", kind) for name, kind in columns], rows)

    def joins(self, depth, where):
        sql, scope, rows = self.source(depth)
        for position in range(self.rng.choice([0, 0, 1, 1, 1, 2, 3])):
            right = self.source(depth)
            if rows * right.rows > 8 * MOST_ROWS:
                break
            keyed = rows * right.rows > MOST_ROWS or self.chance(0.75)
            tests = [self.equality(scope, right.columns) for _ in range(self.rng.choice([1, 1, 1, 2]) if keyed else 0)]
            if self.chance(0.1 if keyed else 0.8):
                tests.append(self.keyless_test(scope, right.columns))
            if not tests or self.chance(0.3):
                tests.append(self.condition(scope + right.columns, 1))
            kind = self.rng.choice(["JOIN", "JOIN", "CROSS JOIN", "LEFT JOIN", "LEFT JOIN", "RIGHT JOIN", "FULL JOIN"])
            if self.hive_only(0.08):
                sql += f" LEFT {self.rng.choice(['SEMI', 'ANTI'])} JOIN {right.sql} ON {' AND '.join(tests)}"
                continue
            if position and kind in ("RIGHT JOIN", "FULL JOIN"):
                self.portable = False  # SQLite 3.40 misplaces the conditions of the joins before it
            if kind == "CROSS JOIN":
                where += tests
            sql += f" {kind} {right.sql}" + ("" if kind == "CROSS JOIN" else f" ON {' AND '.join(tests)}")
            if kind == "LEFT JOIN" and self.chance(0.2):
                where.append(f"{self.column(right.columns, keys=True)} IS NULL")  # perhaps an anti join
            scope = scope + right.columns
            rows = rows + right.rows + rows * right.rows // (8 if keyed and kind != "CROSS JOIN" else 1)
        return Relation(sql, scope, rows)

    def grouping_sets(self, keys):
        return self.rng.choice([" WITH ROLLUP", " WITH CUBE", f" GROUPING SETS ({', '.join(keys)})"])

    def grouping(self, scope):
        keys = {self.column(scope, text, keys=self.chance(0.6)): text
                for text in self.rng.choices([False, False, True], k=self.rng.randint(0, 2))}
        keys = [Column(sql, "string" if text else "int") for sql, text in keys.items() if "." in sql]
        items = keys + [self.aggregate(scope) for _ in range(self.rng.randint(1, 3))]
        clause = " GROUP BY " + ", ".join(key.name for key in keys) if keys else ""
        if keys and self.hive_only(0.15):
            clause += self.grouping_sets([key.name for key in keys])
        if keys and self.chance(0.3):
            clause += " HAVING " + self.condition(items, 1)
        return items, clause

    def select(self, depth, shape=None):
        """With a shape, which says for each column whether it is text, it is one branch of a set operation."""
        where = []
        source = self.joins(depth, where)
        scope, clause = source.columns, ""
        where += [self.condition(scope) for _ in range(self.rng.choice([0, 0, 1, 1, 2]))]
        if source.rows < MOST_ROWS // 10 and self.chance(0.2):
            where.append(self.subquery_condition(scope))
        if self.chance(0.3):
            scope, clause = self.grouping(scope)
        texts = shape or [False] + self.rng.choices([False, False, True], k=self.rng.randint(0, 3))
        items = [self.value(scope, text) if self.chance(0.7) else self.column(scope, text, keys=True) for text in texts]
        if not clause and scope is source.columns and self.chance(0.2):
            items[0] = self.window(scope).name
        if not clause and scope is source.columns and self.chance(0.1) and "OVER" not in items[-1]:
            where.append(f"{items[-1]} <> {self.constant(texts[-1])}")  # work that the filter and the result share
        columns = [Column(self.name("v"), "string" if text else "bigint") for text in texts]
        if scope is not source.columns and not clause:
            items[0] = f"coalesce({items[0]}, count(*))"  # so that it aggregates, whatever was chosen
        listed = ", ".join(f"{item} AS {column.name}" for item, column in zip(items, columns))
        return Relation(f"SELECT {'DISTINCT ' if self.chance(0.15) else ''}{listed} FROM {source.sql}"
                        + (" WHERE " + " AND ".join(where) if where else "") + clause, columns, source.rows)

    def relation(self, depth):
        sql, columns, rows = self.select(depth)
        if sql.startswith(("SELECT rank(", "SELECT DISTINCT rank(")) and self.chance(0.6):
            test = self.rng.choice(["<= 2", "< 4", "= 1", "IN (1, 3)"])
            sql = f"SELECT * FROM ({sql}) {self.name('r')} WHERE {columns[0].name} {test}"
        if self.chance(0.15):
            other = self.select(depth, [column.type == "string" for column in columns])
            sql += f" {self.rng.choice(['UNION ALL', 'UNION ALL', 'UNION', 'INTERSECT', 'EXCEPT'])} {other.sql}"
            rows += other.rows
        if rows > MOST_ROWS or self.chance(0.15):
            sql += f" ORDER BY {self.order(column.name for column in columns)}"
            if rows > MOST_ROWS or self.chance(0.7):
                rows = self.rng.randint(1, 30)
                sql += f" LIMIT {rows}" + self.rng.choice(["", "", " OFFSET 3"])
        return Relation(sql, columns, rows)


class StarGenerator(Generator):
    """A large table joined to many small ones and then grouped, which gives the cost-based rewrites work to do."""

    def __init__(self, seed):
        super().__init__(seed)
        self.facts = RandomTable(self.rng, "facts", 600)
        while not self.facts.rows:
            self.facts = RandomTable(self.rng, "facts", 600)
        self.dimensions = self.tables
        self.tables = self.tables + [self.facts]

    def dimension(self):
        """Has one row for each k, so that many joins stay small."""
        name = self.rng.choice(self.dimensions).name
        listed = ", ".join("k" if column.name == "k" else f"max({column.name}) AS {column.name}" for column in COLUMNS)
        return f"(SELECT {listed} FROM {name} GROUP BY k)"

    def star(self):
        scope = facts = [Column(f"f.{name}", kind) for name, kind in COLUMNS]
        sql, where = "facts f", []
        count = self.rng.choice([1, 1, 2, 3, 4, 11])
        for position in range(count):
            alias = self.name("d")
            columns = [Column(f"{alias}.{name}", kind) for name, kind in COLUMNS]
            table = self.rng.choice(self.dimensions).name if position == 0 else self.dimension()
            test = f"{self.column(facts if self.chance(0.7) else scope)} = {alias}.k"
            kind = self.rng.choices(["JOIN", "LEFT JOIN", "EXISTS", "NOT EXISTS"], [4 if count < 5 else 1, 2, 1, 1])[0]
            if kind.endswith("EXISTS"):
                where.append(f"{kind} (SELECT 1 FROM {table} {alias} WHERE {test} AND {self.condition(columns, 0)})")
                continue
            sql += f" {kind} {table} {alias} ON {test}"
            scope = scope + columns
            if self.chance(1 / count):
                where.append(self.condition(columns if self.chance(0.8) else scope, 0))
        return f"FROM {sql}" + (" WHERE " + " AND ".join(where) if where else ""), facts, scope

    def query(self):
        self.names, self.portable = 0, True
        body, facts, scope = self.star()
        others = scope[len(facts):] or scope
        keys = sorted({self.column(others, self.chance(0.5)) for _ in range(self.rng.randint(0, 3))})
        x, test = self.column(facts), self.condition(others, 0)
        calls = self.rng.sample(["count(*)", f"sum({x})", f"min({self.column(facts, True)})", f"count({x})",
                                 f"CAST(avg({x}) * 64 AS int)", f"sum(CASE WHEN {test} THEN {x} END)",
                                 f"sum(CASE WHEN {test} THEN {x} ELSE 0 END)",
                                 f"count(CASE WHEN {test} THEN {x} END)"], 2)
        clause = " GROUP BY " + ", ".join(keys) if keys else ""
        if keys and self.hive_only(0.25):
            clause += self.grouping_sets(keys)
        sql = f"SELECT {', '.join(keys + calls)} {body}{clause}"
        if self.chance(0.15):
            others = calls if "min(" in sql else calls[::-1]  # the same joins, under another aggregate if types allow
            sql += f" UNION ALL SELECT {', '.join(keys + others)} {body}{clause}"
        return Query(sql, self.portable)


class PairsGenerator(Generator):
    """Joins that make many pairs, of which the rest of the query may need only a few. Some just miss a rewrite."""

    def __init__(self, seed):
        super().__init__(seed)
        self.tables = []
        while len(self.tables) < 2:
            table = RandomTable(self.rng, f"t{len(self.tables)}", 60)
            if len(table.rows) >= 60:
                self.tables.append(table)

    def query(self):
        self.portable = True
        left, right, third = ([Column(f"{alias}.{name}", kind) for name, kind in COLUMNS] for alias in "xyz")
        text = self.chance(0.2)
        own, sign = self.column(right, text), self.rng.choice(["<", "<=", ">", ">="])
        operand = own if self.chance(0.8) else self.value(right, text)
        test = f"{operand} {sign} {self.value(left, text)}"
        test += self.rng.choice(["", "", " AND x.p % 2 <=> y.p % 2", " AND " + self.condition(left + right, 0)])
        first, second = self.rng.choice([("t0 x", "t1 y"), ("t1 x", "t1 y")])
        joined = self.rng.choice([f"{first} JOIN {second}", f"{first} LEFT JOIN {second}", f"{second} JOIN {first}",
                                  f"{second} RIGHT JOIN {first}", f"{first} FULL JOIN {second}"]) + f" ON {test}"
        order = f"{own} {'DESC' if ('<' in sign) == self.chance(0.9) else 'ASC'} NULLS LAST"
        scope = left + right if self.chance(0.2) else left

        if self.chance(0.3):
            where = f"{self.column(right, self.chance(0.3))} IS NULL AND {self.condition(scope, 0)}"
            return Query(f"SELECT x.k, x.a, y.k, y.t FROM {joined} WHERE {where}", True)
        if self.chance(0.1):
            return Query(f"SELECT x.k, count(*), sum(y.a) FROM {first}, {second} WHERE {self.condition(right, 0)}"
                         " GROUP BY x.k", True)
        if self.chance(0.2):
            calls = f"count(y.a), min(y.s), CAST(avg(y.k) * 64 AS int), {self.aggregate(right).name}"
            return Query(f"SELECT x.k, {calls} FROM {joined} GROUP BY x.k", self.portable)
        if self.chance(0.15):
            offset = self.rng.choice(["", "", " OFFSET 9"])
            return Query(f"SELECT x.k, (SELECT y.a FROM {second} WHERE {test} ORDER BY {order}, y.a NULLS LAST"
                         f" LIMIT 1{offset}) FROM {first}", True)
        if self.chance(0.3):
            joined += f" LEFT JOIN (SELECT * FROM t0 WHERE a < 0) z ON {self.equality(scope, third)}"
        rank = f"rank() OVER (PARTITION BY {self.column(scope)}, x.t ORDER BY {order}, y.b NULLS FIRST)"
        return Query(f"SELECT * FROM (SELECT x.k, y.a, y.s, {rank} AS r FROM {joined}) w"
                     f" WHERE r {self.rng.choice(['= 1', '= 1', '< 2', '<= 2'])}", True)


class LargeGenerator(Generator):
    """Queries over tables of real sizes. Each is named after the path through the engine that it is meant to take."""

    def __init__(self, seed):
        super().__init__(seed)
        self.tables = [LargeTable(self.rng, "facts", [42000, 3000]), LargeTable(self.rng, "few", [300]),
                       LargeTable(self.rng, "parts", [6000], True, "CLUSTERED BY (k) INTO 4 BUCKETS")]

    def queries(self):
        scope = [Column(f"f.{name}", kind) for name, kind in COLUMNS]
        totals = "count(*), sum(f.b), sum(f.a), min(f.s), max(f.t)"
        low, shift = self.rng.randrange(9000), self.rng.randrange(20000, 29000)

        def test():
            return f"({self.condition(scope, 1)} OR f.a > 0)"

        return {
            "whole table": f"SELECT {totals} FROM facts f WHERE f.k IS NULL OR {test()}",
            "range": f"SELECT {totals} FROM facts f WHERE f.b BETWEEN {low + 15000} AND {low + 15500} AND {test()}",
            "list": f"SELECT * FROM facts f WHERE f.b IN ({low}, {low + 999}, 9999, 10000)",
            "range of text": f"SELECT {totals} FROM facts f WHERE f.t >= 'w{113400 + low // 10}' AND {test()}",
            "filter of numbers": f"SELECT {totals} FROM facts f JOIN few d ON f.b = d.b + {shift} WHERE d.a > 3",
            "filter of text": f"SELECT {totals} FROM facts f WHERE f.t IN (SELECT t FROM few WHERE k < 5)",
            "filter of sparse numbers": f"SELECT {totals} FROM facts f JOIN few d ON f.b = d.b * d.b * d.b AND d.p < 3",
            "filter of NULLs": f"SELECT {totals} FROM facts f JOIN few d ON f.b <=> d.b WHERE d.p = 0",
            "whole partitioned table": f"SELECT {totals} FROM parts f",
            "filter of partitions": f"SELECT {totals} FROM parts f JOIN few d ON f.p = d.p WHERE d.b = {low % 299 + 1}",
            "filter of buckets": f"SELECT {totals} FROM parts f WHERE f.k IN (SELECT k FROM few WHERE k % 8 = 1)",
            "join": f"SELECT {totals}, max(g.t) FROM facts f LEFT JOIN facts g ON g.b = f.b + {low} AND f.k <> g.p",
            "groups": f"SELECT count(*), sum(n * n), max(m) FROM (SELECT count(*) AS n, min(f.s) AS m FROM facts f"
                      f" WHERE {test()} GROUP BY f.t, f.k) g",
            "sort": f"SELECT b, t FROM facts ORDER BY {self.order(['s', 'a', 'b', 't'])} LIMIT 20 OFFSET {shift}",
            "latest rows": f"SELECT k, s, b, r FROM (SELECT k, s, b, rank() OVER (PARTITION BY k, s ORDER BY b DESC"
                           f" NULLS LAST) AS r FROM facts) g WHERE r <= {low % 3 + 1}",
            "totals": f"SELECT k, count(*), sum(b - w) FROM (SELECT k, b, max(b) OVER (PARTITION BY k, p) AS w"
                      f" FROM facts WHERE b <> {low}) g GROUP BY k",
            "window": f"SELECT sum(w % 1000), count(w) FROM (SELECT sum(b) OVER (PARTITION BY k ORDER BY"
                      f" {self.order(['t'])}) AS w FROM facts) g",
        }
