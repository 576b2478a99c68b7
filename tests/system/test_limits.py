"""The limits of docs/limits.md. Input past one is refused by name, and in little memory."""
import gzip
import resource

from support import SANITIZED, HiveletTest

MEMORY_CAP = 500 << 20
NUMBERS = "(SELECT posexplode(split(space({}), ' ')) AS (a, s))"


def listed(count, pattern="c{} int", separator=", "):
    return separator.join(pattern.format(i) for i in range(count))


def cap_memory():
    if not SANITIZED:  # a sanitizer needs all the address space
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))


class LimitsTest(HiveletTest):
    def assert_refused(self, *cases):
        """Each case is a part of the message, and a script."""
        for message, script in cases:
            with self.subTest(message=message, script=script[:80]):
                (self.folder / "case.hql").write_text(script, encoding="utf-8")
                done = self.hivelet("-S", "--temp", "-f", "case.hql", preexec_fn=cap_memory)
                self.assertEqual(done.returncode, 1, done.stderr[:500])
                self.assertIn(message, done.stderr)

    def make_sparse_file(self, name, size):
        with open(self.folder / name, "wb") as file:
            file.truncate(size)

    def test_the_largest_definitions(self):
        self.sql(f"""CREATE TABLE wide ({listed(10000)});
                     CREATE TABLE {'t' * 255} ({'c' * 255} struct<{listed(1000, 'f{}:int')}>);
                     CREATE TABLE b (a int) CLUSTERED BY (a) INTO 100000 BUCKETS;""")
        self.assertEqual(len(self.sql("DESCRIBE wide;")), 10000)

    def test_definitions_and_settings(self):
        self.assert_refused(
            ("at most 10000 columns", f"CREATE TABLE t ({listed(10001)})"),
            ("at most 10000 fields", f"CREATE TABLE t (s struct<{listed(10001, 'f{}:int')}>)"),
            ("more than 100 levels", f"CREATE TABLE t (a {'array<' * 101}int{'>' * 101})"),
            ("table's name must have 1 to 255", f"CREATE TABLE {'t' * 256} (a int)"),
            ("column's name must have 1 to 255", f"CREATE TABLE t ({'c' * 256} int)"),
            ("constraint's name may have at most 255", f"CREATE TABLE t (a int CONSTRAINT {'c' * 256} NOT NULL)"),
            ("too long for a folder", f"CREATE DATABASE {'d' * 253}"),
            ("at most 4095 bytes", f"CREATE TABLE t (a int) LOCATION '{'/a' * 2048}'"),
            ("at most 20000 constraints", f"CREATE TABLE t (a int, {listed(20001, 'CHECK (a > {})')})"),
            ("from 1 to 100000", "CREATE TABLE t (a int) CLUSTERED BY (a) INTO 100001 BUCKETS"),
            ("from -1 to 100000", "SET mapred.reduce.tasks=100001"),
            ("from 0 to 256", "SET hivelet.threads=257"),
            ("from 0 to 1000000", "CREATE TABLE t (a int) TBLPROPERTIES ('skip.header.line.count' = '1000001')"))

    def test_scripts(self):
        self.make_sparse_file("huge.hql", 2 ** 30 + 1)
        self.assert_refused(
            ("larger than 1073741824 bytes", "source huge.hql;"),
            ("more than 40 levels deep", "source case.hql;"),
            ("the statement is longer than 64 MiB", f"SELECT '{'x' * (64 << 20)}'"),
            ("longer than 64 MiB", f"SET hivevar:a={'x' * (1 << 20)}; SELECT '{'${a}' * 5000}'"),
            ("variables refer to one another", "SET hivevar:a=${b}; SET hivevar:b=x${a}${a}; SELECT '${a}'"),
            ("more than 10500000 words", f"SELECT array({'1,' * 5300000}1)"))

    def test_queries(self):
        doubling = ", ".join(f"w{i + 1} AS (SELECT * FROM w{i} UNION ALL SELECT * FROM w{i})" for i in range(40))
        table = "CREATE TABLE t (a int);"
        self.assert_refused(
            ("nested more than 1000 levels", f"SELECT {'(' * 100000}1{')' * 100000}"),
            ("nested more than 1000 levels", f"SELECT 1{' + 1' * 100000}"),
            ("at most 10000 columns", f"SELECT {listed(9000, '*')} FROM (SELECT {listed(9000, '1 c{}')}) t"),
            ("more than 5000 tables", f"WITH w0 AS (SELECT 1 a), {doubling} SELECT * FROM w40"),
            ("more than 1000000 terms",
             f"{table} CREATE TEMPORARY MACRO m(x int) x + x; SELECT {'m(' * 40}a{')' * 40} FROM t"),
            ("at most 10000 keys", f"{table} SELECT 1 FROM t GROUP BY {listed(10001, 'a + {}')}"),
            ("at most 10000 aggregates", f"SELECT array({listed(10001, 'sum({})')})"),
            ("at most 1000 window functions", f"{table} SELECT {listed(1001, 'sum({}) OVER ()')} FROM t"),
            ("at most 1000 subqueries", f"SELECT {listed(1001, '(SELECT {})')}"),
            ("more than 4096 grouping sets", f"{table} SELECT 1 FROM t GROUP BY CUBE({listed(40, 'a + {}')})"),
            ("at most 64 keys", f"{table} SELECT 1 FROM t GROUP BY ROLLUP({listed(65, 'a + {}')})"),
            ("a row of more than 2 GiB", f"""CREATE TABLE n AS SELECT 4000000 AS n;
                SELECT n, array({listed(600, 's')}) FROM (SELECT n, space(n) AS s FROM n) t ORDER BY n"""))

    def test_inserts(self):
        table = "CREATE TABLE t (a int) PARTITIONED BY (p int)"
        self.assert_refused(
            ("the folder name", "CREATE TABLE t (a int) PARTITIONED BY (p string); INSERT INTO t SELECT 1, space(300)"),
            ("more than 100000 partitions", f"{table}; INSERT INTO t SELECT a, a FROM {NUMBERS.format(100001)} n"),
            ("more than 1000000 files", f"""{table} CLUSTERED BY (a) INTO 100000 BUCKETS;
                                            INSERT INTO t SELECT a, a FROM {NUMBERS.format(11)} n"""))

    def test_lines(self):
        (self.folder / "zipped").mkdir()
        (self.folder / "zipped/line.gz").write_bytes(gzip.compress(b"x" * 2 ** 20) * 300)
        self.make_sparse_file("line", (256 << 20) + 10)
        self.assert_refused(
            ("a line of more than 256 MiB",
             "CREATE TABLE t (a string, b int); LOAD DATA LOCAL INPATH 'line' INTO TABLE t"),
            ("a line of more than 256 MiB",
             f"CREATE EXTERNAL TABLE t (a string) LOCATION 'file://{self.folder}/zipped'; SELECT length(a) FROM t"))

    def test_strings(self):
        pieces = "split(space(300), ' ')"
        calls = ["repeat('ab', 200000000)", "space(300000000)", "rpad('a', 200000000, 'é')", "hex(space(140000000))",
                 "concat(space(140000000), space(140000000))", f"concat_ws(space(1000000), {pieces})",
                 f"array_join({pieces}, space(1000000))", "replace(space(1000000), ' ', space(300))",
                 "regexp_replace(space(1000000), ' ', space(300))", "base64(binary(space(210000000)))",
                 "printf('%300000000d', 1)"]
        self.assert_refused(*(("would make a string of more than 256 MiB", f"SELECT length({call})") for call in calls))

    def test_arrays(self):
        too_many = "more than 33554432 items"
        self.assert_refused(
            (too_many, "SELECT size(split(repeat(',', 34000000), ','))"),
            (too_many, "SELECT size(str_to_map(repeat(',', 34000000)))"),
            (too_many, f"SELECT size(collect_list(x.a)) FROM {NUMBERS.format(5999)} x, {NUMBERS.format(5999)} y"),
            (too_many, f"""CREATE TABLE n AS SELECT 1000000 AS n;
                           SELECT size(array({listed(40, 'a')})) FROM (SELECT split(space(n), ' ') AS a FROM n) t"""),
            ("from 1 to 33554432", "SELECT stack(40000000, 1)"),
            ("more than 33554432 rows", "SELECT replicate_rows(40000000, 1)"),
            ("more than 33554432 rows", f"SELECT stack(20000000, a) FROM {NUMBERS.format(999)} n"),
            ("sentences reads at most 64 MiB", "SELECT sentences(repeat('a ', 34000000))"),
            ("json_read reads at most 64 MiB", "SELECT json_read(repeat('1,', 34000000), 'array<int>')"))

    def test_patterns(self):
        calls = ["'a' RLIKE {}", "date_format('2020-01-01', {})", "format_number(1, {})", "get_json_object('[]', {})"]
        self.assert_refused(
            *(("is longer than 1 MiB", "SELECT " + call.format("repeat('d ', 20000000)")) for call in calls),
            ("backtracks too much", "SELECT concat(repeat('a', 50), '!b') RLIKE '^(a+)+b'"),
            ("nested too deeply", "SELECT 'a' RLIKE repeat('(', 101)"),
            ("nested too deeply", "SELECT 'a' RLIKE repeat('[a', 101)"),
            ("too large", "SELECT 'a' RLIKE concat('(?iu)', repeat('a', 900000))"))

    def test_one_slow_value_is_stopped_by_the_timeout(self):
        """Left alone, each would take seconds, and some would take hours."""
        self.sql("CREATE TABLE n AS SELECT 20000000 AS n;")
        for call in ("repeat('a', 900000) LIKE concat('%', repeat('a_', 90000), 'b%')",
                     "translate(repeat('é', 9000000), repeat('ü', 90000), 'x')",
                     "trim(repeat('é', 9000000), concat(repeat('ü', 90000), 'é'))",
                     "instr(repeat('a', 9000000), concat(repeat('a', 900000), 'b'), -1)",
                     "substring_index(repeat('a', 9000000), repeat('a', 900000), 9000000)",
                     "repeat('a', 9000000) RLIKE '(?!a*+$)a'",
                     "size(split(repeat(',', 33000000), ',|;'))",
                     f"size(sort_array(array({listed(9000, 's')}))) FROM (SELECT space(n) AS s FROM n) t"):
            self.assertIn("timed out", self.fails(f"SET hive.query.timeout.seconds=100ms; SELECT {call};"))
