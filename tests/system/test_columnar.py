"""ORC and Parquet files with several row groups and pages must answer as a text table does, whatever a filter lets the
reader skip. The tests with a peer need it on the PATH: `hive`, `spark-sql`, or a `python3` that has pyarrow."""
import shutil
import struct
import subprocess
import unittest

from support import HiveletTest

ROWS = 45000
# Each column has NULLs in a pattern of its own, and `late` has whole row groups of them.
VALUES = {
    "bo boolean": "id % 7 < 3",
    "ti tinyint": "id DIV 40 % 200 - 100",
    "near int": "2450000 + id * 7919 % 1800",
    "wide bigint": "(id - 20000) * (id % 1000) * 400000000000L",
    "late int": "if(id < 31000, NULL, -id)",
    "f float": "id / 4",
    "d double": "if(id = 25001, cast('NaN' AS double), id / 8)",
    "small decimal(9,2)": "(id * 31 % 70000 - 30000) * 0.01",
    "large decimal(38,10)": "(id - 20000) * 12345678901234567890.0123456789",
    "word string": "concat(if(id % 3 = 0, 'é', 'w'), id DIV 500)",
    "line string": "concat(if(id = 44001, repeat('长', 200), ''), lpad(id, 6, '0'), substr(md5(concat(id)), id % 33))",
    "c char(4)": "id % 50",
    "da date": "date_add('1960-01-01', int(id / 3))",
    "ts timestamp": "concat(from_unixtime(id * 1000 - 9000000), '.', id % 1000, '456')",
    "a array<boolean>": "if(id % 4 = 0, array(true), array(id % 3 = 0, NULL, false))",
    "m map<string,array<int>>": "map(concat('k', id % 5), array(id), 'z', NULL)",
    "st struct<x:int,y:array<string>>": "named_struct('x', if(id % 6 = 0, NULL, id), 'y', array(concat(id % 9)))",
}
COLUMNS = ", ".join(["id int", *VALUES])
FILTERS = [
    "true", "id BETWEEN 21000 AND 21010", "id = 44999", "id > 39999 AND bo", "id % 15013 = 77",
    "id % 3 = 1 AND ti > 90",
    "near = 2450007", "wide < -7000000000000000000", "late IS NULL AND id > 30990", "late < -44000", "f = 7500.25",
    "d > 5600", "d < 0.5", "small = 0.31", "large > 300000000000000000000000.0", "word = 'é70'", "word > 'w9'",
    "word IS NULL AND id < 300", "line > '0449'", "c = '7' AND id > 42000", "da = date '1990-01-01'",
    "ts > timestamp '1971-02-01 00:00:00'", "ts = timestamp '1970-09-10 07:33:20.800456'", "st.x = 40001",
]
NAMES = ", ".join(column.split()[0] for column in COLUMNS.split(", "))

PYARROW = """
import sys, pyarrow.orc, pyarrow.parquet
def path(table): return f"{sys.argv[1]}/{table}/000000_0"
pyarrow.orc.write_table(pyarrow.parquet.read_table(path("p")), path("o"), compression="zlib", row_index_stride=3000,
                        compression_block_size=65536, dictionary_key_size_threshold=0.5)
pyarrow.parquet.write_table(pyarrow.orc.read_table(path("raw")), path("p"), write_page_index=True, data_page_size=9000,
                            data_page_version="2.0", dictionary_pagesize_limit=30000, compression="brotli")
"""


def has_pyarrow():
    return subprocess.run(["python3", "-c", "import pyarrow"], capture_output=True).returncode == 0


class Skipping(HiveletTest):
    def setUp(self):
        super().setUp()
        values = ", ".join(f"if(id % {11 + i} = 5, NULL, {value})" for i, value in enumerate(VALUES.values()))
        self.sql(f"""CREATE TABLE t ({COLUMNS});
            INSERT INTO t SELECT id, {values} FROM (SELECT posexplode(split(space({ROWS - 1}), ' ')) AS (id, blank)) n;
            CREATE TABLE o STORED AS ORC AS SELECT * FROM t;
            CREATE TABLE raw STORED AS ORC TBLPROPERTIES ('orc.compress'='NONE') AS SELECT * FROM t;
            CREATE TABLE p STORED AS PARQUET AS SELECT * FROM t;""")

    def assert_answer_as_text(self, *tables, settings=""):
        def answers(table):
            return self.sql(settings + "".join(f"SELECT count(*), sum(hash({NAMES})) FROM {table} WHERE {condition};"
                                               for condition in FILTERS))
        expected = answers("t")
        self.assertEqual([condition for condition, answer in zip(FILTERS, expected) if answer == "0\tNULL"], [])
        for table in tables:
            self.assertEqual(list(zip(FILTERS, answers(table))), list(zip(FILTERS, expected)), table)

    def peer(self, *command):
        done = subprocess.run(command, cwd=self.folder, env=self.env, capture_output=True, encoding="utf-8")
        self.assertEqual(done.returncode, 0, done.stderr[-4000:])
        return done.stdout.splitlines()

    def test_our_files(self):
        self.assert_answer_as_text("o", "raw", "p")
        self.assert_answer_as_text("o", "p", settings="SET hivelet.batch.rows=777; SET hivelet.threads=3;")

    def test_threads_share_a_single_block_and_keep_its_order(self):
        for table in "op":
            self.assertEqual(self.sql(f"SET hivelet.threads=4; SELECT id FROM {table};"), [str(n) for n in range(ROWS)])

    def test_rows_that_the_index_rules_out_are_not_read(self):
        """Damage in the first rows of a column goes unnoticed by a query for the last."""
        self.sql("""CREATE TABLE marked_o STORED AS ORC TBLPROPERTIES ('orc.compress'='ZLIB') AS SELECT id, line FROM t;
                    CREATE TABLE marked_p STORED AS PARQUET AS SELECT id, line FROM t;""")
        for table, offset in (("marked_o", 5000), ("marked_p", 1000)):
            with open(self.warehouse / table / "000000_0", "r+b") as file:
                file.seek(offset)
                file.write(b"\xff" * 3000)
            self.assertEqual(self.sql(f"SELECT substr(line, 1, 6) FROM {table} WHERE id = 43000;"), ["043000"])
            self.assertIn("damaged", self.fails(f"SELECT sum(id), max(line) FROM {table};"))

    @unittest.skipUnless(has_pyarrow(), "python3 has no pyarrow")
    def test_pyarrow(self):
        self.peer("python3", "-c", PYARROW, self.warehouse)
        self.assert_answer_as_text("o", "p")

    def check_peer(self, program, settings, tables, filters):
        """The peer skips by our indexes, and we skip by those that it writes."""
        queries = "".join(f"SELECT count(*), sum(id), sum(near), count(word), max(small), sum(size(a)), max(st.x), "
                          f"sum(length(line)), count(ts), sum(ti), sum(if(bo, 1, 0)) FROM {table} WHERE {condition};\n"
                          for table in tables for condition in filters)
        self.sql("CREATE TABLE their_o LIKE o; CREATE TABLE their_p LIKE p;")
        copies = "INSERT INTO TABLE their_o SELECT * FROM p; INSERT INTO TABLE their_p SELECT * FROM o;"
        (self.folder / "peer.sql").write_text(self.hivelet("--export-catalog").stdout + settings + copies + queries)
        theirs = [line for line in self.peer(program, "-S", "-f", "peer.sql") if line[:1].isdigit()]
        self.assertEqual(theirs, self.sql(queries))
        self.assert_answer_as_text("their_o", "their_p")

    @unittest.skipUnless(shutil.which("spark-sql"), "spark-sql is not on the PATH")
    def test_spark(self):
        self.check_peer("spark-sql", "", ("o", "raw", "p"), FILTERS)

    @unittest.skipUnless(shutil.which("hive"), "hive is not on the PATH")
    def test_hive(self):
        """Hive 2 pads a char before it looks for it in Parquet, and so finds none even in its own files."""
        filters = [condition for condition in FILTERS if not condition.startswith("c = ")]
        self.check_peer("hive", "SET hive.optimize.index.filter=true;", ("o", "p"), filters)


class PyarrowFiles(HiveletTest):
    @unittest.skipUnless(has_pyarrow(), "python3 has no pyarrow")
    def test_encryption_is_refused_by_name(self):
        self.sql("CREATE TABLE footer (n int, secret int) STORED AS PARQUET; CREATE TABLE columns_only LIKE footer;")
        subprocess.run(["python3", "-c", """if True:
            import base64, pyarrow, pyarrow.parquet, pyarrow.parquet.encryption as encryption
            class Keys(encryption.KmsClient):
                def wrap_key(self, key, name): return base64.b64encode(key)
            for table in ("footer", "columns_only"):
                how = encryption.EncryptionConfiguration("a", column_keys={"b": ["secret"]},
                                                         plaintext_footer=table != "footer")
                keys = encryption.CryptoFactory(lambda _: Keys())
                properties = keys.file_encryption_properties(encryption.KmsConnectionConfig(), how)
                pyarrow.parquet.write_table(pyarrow.table({"n": [1], "secret": [2]}), f"{table}/0",
                                            encryption_properties=properties)"""], cwd=self.warehouse, check=True)
        self.assertIn("encrypted files are not supported", self.fails("SELECT n FROM footer;"))
        self.assertIn("column secret is encrypted", self.fails("SELECT secret FROM columns_only;"))
        self.assertEqual(self.sql("SELECT n FROM columns_only;"), ["1"])

    @unittest.skipUnless(has_pyarrow(), "python3 has no pyarrow")
    def test_splits_share_one_block(self):
        self.sql("CREATE TABLE o (n bigint, s string) STORED AS ORC; CREATE TABLE p LIKE o STORED AS PARQUET;")
        subprocess.run(["python3", "-c", """if True:
            import pyarrow, pyarrow.orc, pyarrow.parquet
            table = pyarrow.table({"n": range(500000), "s": [str(n * n) for n in range(500000)]})
            pyarrow.orc.write_table(table, "o/0")
            pyarrow.parquet.write_table(table, "p/0")"""], cwd=self.warehouse, check=True)
        for table in "op":
            for threads in (1, 3):
                self.assertEqual(self.sql(f"""SET hivelet.split.size=300k; SET hivelet.threads={threads};
                    SELECT count(*), sum(n) FROM {table} WHERE cast(s AS bigint) = n * n;"""), ["500000\t124999750000"])


class Dictionaries(HiveletTest):
    def test_a_sample_does_not_hide_values_that_repeat(self):
        """However the repeats are spread. Plain values take 8 bytes a row, and these dictionaries under 6."""
        rows = 100000
        for name, value, repeats in (("cycle", "n % 30000", True), ("runs", "n DIV 3", True), ("unique", "n", False)):
            self.sql(f"""CREATE TABLE t_{name} STORED AS PARQUET AS SELECT bigint({value}) AS v
                         FROM (SELECT posexplode(split(space({rows - 1}), ' ')) AS (n, blank)) numbers;""")
            size = (self.warehouse / f"t_{name}/000000_0").stat().st_size
            self.assertEqual(size < 6 * rows, repeats, name)


class OtherWriters(HiveletTest):
    def test_the_range_of_doubles_from_polars_is_not_trusted(self):
        """Its range leaves out any page that holds NaN. Here the lowest value is taken out of one of our ranges."""
        self.sql("CREATE TABLE p STORED AS PARQUET AS SELECT explode(array(1.5D, 7.5D)) AS d;")
        file = self.warehouse / "p/000000_0"
        data, lowest, rest = file.read_bytes().partition(struct.pack("<d", 1.5))
        rest = rest.replace(lowest, struct.pack("<d", 7.5))
        for writer, expected in ((b"Others", []), (b"Polars", ["1.5"])):
            file.write_bytes(data + lowest + rest.replace(b"hivele", writer))
            self.assertEqual(self.sql("SELECT d FROM p WHERE d < 2;"), expected)


class OldReaders(HiveletTest):
    def test_parquet_has_the_legacy_range_before_each_null_count(self):
        """PARQUET-1217. The legacy order of bytes is signed, so it has é below a, and the newer has a below é."""
        self.sql("CREATE TABLE p STORED AS PARQUET AS SELECT explode(array('a', NULL, 'é')) AS s;")
        legacy, null_count, newer = "\x18\x01a\x18\x02é", "\x16\x02", "\x28\x02é\x18\x01a"
        self.assertIn((legacy + null_count + newer).encode(), (self.warehouse / "p/000000_0").read_bytes())
