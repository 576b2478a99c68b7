"""The roots of earlier releases open whole. The .hql files in tests/fixtures say what is in them; test_atomicity kills
the upgrade from format 1."""
import os
import re
import shutil
import sqlite3
import subprocess
from contextlib import closing

from support import BINARY, PROJECT, HiveletTest

PEOPLE = ["1\tann", "2\tbo", "6\tcarla"]


class OldRootTest(HiveletTest):
    def copy_root(self, name):
        shutil.copytree(PROJECT / "tests/fixtures" / name, self.root)

    def restore_time(self, location, name, modified):
        """Git keeps no modification times, so a file gets back the one that the metastore recorded."""
        folder = location.replace("s3://", "/.hivelet-stand-ins/s3/")
        os.utime(self.root / f"dfs{folder}/{name}", ns=(0, int(modified)))

    def query(self, statement):
        with closing(sqlite3.connect(self.root / "metastore.db")) as metastore:
            return metastore.execute(statement).fetchall()

    def shown(self, script):
        """The output as one line, with single spaces."""
        return " ".join(" ".join(self.sql(script)).split())


class FormatOneTest(OldRootTest):
    def setUp(self):
        super().setUp()
        self.copy_root("root-1")
        for location, files in self.query("SELECT location, ledger FROM partitions WHERE location NOT NULL"):
            fields = re.findall(r"\d+:([^,]*),", files or "")
            for name, modified in zip(fields[0::6], fields[2::6]):
                self.restore_time(location, name, modified)

    def test_every_format_and_view_gives_its_rows(self):
        for table in ("plain", "as_json", "as_parquet", "as_csv", "as_multi", "as_regex"):
            self.assertEqual(self.sql(f"SELECT id, name FROM old.{table} ORDER BY id;"), PEOPLE, table)
        self.assertEqual(self.sql("SELECT num, who FROM old.renamed ORDER BY num; SHOW PARTITIONS old.renamed;"),
                         PEOPLE + ["num=1"])
        self.assertEqual(self.sql("SELECT * FROM old.mixed WHERE n > 8 OR n IS NULL ORDER BY id;"),
                         ["1\tNULL\t9\ta/b", "2\tNULL\tNULL\t__HIVE_DEFAULT_PARTITION__", "3\t1.50\t10\tc"])
        self.assertEqual(self.sql("SELECT * FROM shop.sales TABLESAMPLE (BUCKET 2 OUT OF 2) ORDER BY id;"),
                         ["1\t1.50\t[\"a\",\"b\"]\t2024-01-02", "3\tNULL\t[]\tNULL"])
        self.assertEqual(self.sql("SELECT * FROM totals; SELECT * FROM notes;"), ["3\t4.00", "x\ty"])
        self.assertEqual(self.query("PRAGMA user_version"), [(2,)])

    def read_altered(self, table_properties, serde_properties, partition_properties):
        """Gives old.altered other properties, in format 1, and reads its first partition: a,b^A\\N."""
        def netstrings(*fields):
            return "".join(f"{len(field)}:{field}," for field in fields)

        def properties(pairs):
            return netstrings(*(part for pair in pairs.items() for part in pair))

        def storage(pairs):
            return netstrings("org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe", properties(pairs),
                              "1:a,6:string,-,1:b,6:string,-,", netstrings("0", "1"))

        [(table, own, first)] = self.query("""SELECT t.id, t.storage, p.storage FROM tables t JOIN partitions p
                                              ON table_id = t.id WHERE t.name = 'altered' AND p.name = 'p=1'""")
        with closing(sqlite3.connect(self.root / "metastore.db")) as metastore, metastore:
            metastore.execute("UPDATE tables SET properties = ? WHERE id = ?", (properties(table_properties), table))
            metastore.executemany("UPDATE storages SET definition = ? WHERE id = ?",
                                  [(storage(partition_properties), first), (storage(serde_properties), own)])
        return self.sql("SELECT a, b FROM old.altered WHERE p = 1;")

    def test_serde_properties_still_win_over_table_properties(self):
        self.assertEqual(self.sql("SELECT * FROM old.altered WHERE p = 2;"), ["c\td\t2"])

    def test_old_partitions_inherit_no_serde_properties(self):
        added = {"field.delim": ",", "escape.delim": "b", "skip.header.line.count": "1"}
        self.assertEqual(self.read_altered({}, added, {}), ["a,b\tNULL"])
        self.assertIn("does not inherit escape.delim", self.fails("EXPORT TABLE old.altered TO '/export';"))

    def test_a_partition_still_wins_over_table_properties(self):
        key = "serialization.null.format"
        self.assertEqual(self.read_altered({key: "z"}, {}, {key: "a,b"}), ["NULL\t\\N"])

    def test_a_partition_keeps_a_table_property_that_the_table_overrode(self):
        key = "serialization.null.format"
        self.assertEqual(self.read_altered({key: "a,b"}, {key: "z"}, {}), ["NULL\t\\N"])

    def test_definitions_are_kept(self):
        shown = self.shown("""USE old; SHOW CREATE DATABASE old; SHOW CREATE TABLE plain; SHOW CREATE TABLE mixed;
                              SHOW CREATE TABLE child;""")
        for part in ["'every format'", "'made'='long ago'", "`id` int COMMENT 'the key'", "SORTED BY ( name DESC)",
                     "'bucketing_version'='2'", "SKEWED BY (id) ON (('1'),('2'))",
                     "FOREIGN KEY (`a`, `b`) REFERENCES `old`.`ruled`(`a`, `b`)"]:
            self.assertIn(part, shown)
        self.assertIn("constraint", self.fails("INSERT INTO old.ruled VALUES (1, 'b', 0);").lower())
        self.assertEqual(self.sql("INSERT INTO old.ruled (a) VALUES (1); SELECT * FROM old.ruled;"), ["1\tx\tNULL"])

    def test_views_and_header_lines_are_fixed_as_they_read(self):
        script = """USE old; ALTER TABLE twins ADD COLUMNS (s string); INSERT INTO twins VALUES (1, 'x');
                    ALTER TABLE plain UNSET TBLPROPERTIES ('skip.header.line.count');
                    SELECT * FROM kinds; SELECT count(*) FROM plain;"""
        self.assertEqual(self.sql(script), ["2", "3"])

    def test_buckets_stay_trusted_unless_their_files_could_have_been_swapped(self):
        self.assertIn("bucket files: 1 of 2", "\n".join(self.sql("EXPLAIN SELECT * FROM old.plain WHERE id = 1;")))
        self.assertIn("bucket files: 2 of 2", "\n".join(self.sql("EXPLAIN SELECT * FROM old.twins WHERE k = 1;")))

    def test_the_new_tables_can_be_queried(self):
        self.sql("SHOW TABLES;")
        self.assertEqual(self.query("""SELECT c.name, type FROM tables t JOIN columns c USING (storage_id)
                                       WHERE t.name = 'as_regex' ORDER BY position"""),
                         [("id", "int"), ("name", "string")])

    def test_sessions_may_start_together(self):
        sessions = [subprocess.Popen([BINARY, "-S", "-e", "SELECT count(*) FROM old.mixed"], env=self.env, text=True,
                                     stdout=subprocess.PIPE) for _ in range(6)]
        self.assertEqual([session.communicate()[0] for session in sessions], ["3\n"] * 6)

    def test_a_read_only_root_is_read_as_it_is(self):
        for path in [self.root, *self.root.rglob("*")]:
            self.addCleanup(path.chmod, path.stat().st_mode)
            path.chmod(0o555)
        self.folder.chmod(0o755)
        # Permissions do not bind the superuser, so that one runs a copy of the binary as somebody else.
        user = {"user": 65534, "executable": shutil.copy(BINARY, self.folder)} if os.geteuid() == 0 else {}
        done = self.hivelet("-S", "-e", "SELECT num, who FROM old.renamed ORDER BY num; DROP TABLE notes", **user)
        self.assertEqual(done.stdout.splitlines(), PEOPLE, done.stderr)
        self.assertIn("the root is read-only", done.stderr)
        self.assertEqual(self.query("PRAGMA user_version"), [(1,)])


class FormatTwoTest(OldRootTest):
    def setUp(self):
        super().setUp()
        self.copy_root("root-2")
        for file in self.query("SELECT location, f.name, modified FROM files f JOIN partitions ON id = partition_id"):
            self.restore_time(*file)

    def test_every_format_and_view_gives_its_rows(self):
        tables = self.sql("SHOW TABLES IN old LIKE 'plain|as*';")
        self.assertEqual(len(tables), 14)
        for table in tables:
            self.assertEqual(self.sql(f"SELECT id, name FROM old.{table} ORDER BY id;"), PEOPLE, table)
        self.assertEqual(self.sql("SELECT num, who FROM old.renamed ORDER BY num; SHOW PARTITIONS old.renamed;"),
                         PEOPLE + ["num=1"])
        self.assertEqual(self.sql("SELECT * FROM old.mixed WHERE n > 8 OR n IS NULL ORDER BY id;"),
                         ["1\tNULL\t9\ta/b", "2\tNULL\tNULL\t__HIVE_DEFAULT_PARTITION__", "3\t1.50\t10\tc"])
        self.assertEqual(self.sql("SELECT id FROM old.mixed WHERE n = 10; SELECT * FROM old.kinds;"), ["3", "2"])

    def test_files_keep_their_buckets_and_header_counts(self):
        self.assertIn("bucket files: 1 of 2", self.shown("EXPLAIN SELECT * FROM old.plain WHERE id = 1;"))
        self.assertEqual(self.sql("""IMPORT TABLE imported FROM '/export';
                                     SELECT count(*) FROM old.headless; SELECT count(*) FROM imported;"""), ["3", "3"])

    def test_a_merged_table_and_its_materialized_view_can_be_changed(self):
        script = """USE old; SELECT * FROM merged ORDER BY id; SELECT * FROM counted; DELETE FROM merged WHERE id = 4;
                    ALTER TABLE merged COMPACT 'major'; ALTER MATERIALIZED VIEW counted REBUILD;
                    SELECT * FROM counted;"""
        self.assertEqual(self.sql(script), ["1\tann", "2\tbo", "4\tkept", "6\tcarla", "4", "3"])

    def test_definitions_functions_and_statistics_are_kept(self):
        shown = self.shown("""USE old; SHOW CREATE DATABASE old; SHOW CREATE TABLE plain; SHOW CREATE TABLE mixed;
                              SHOW CREATE TABLE ruled; SHOW CREATE TABLE child; DESCRIBE FUNCTION EXTENDED mask_card;
                              DESCRIBE FORMATTED plain id;
                              DESCRIBE FORMATTED mixed PARTITION (n = 10, s = 'c') price;""")
        for part in ["'every format'", "'made'='long ago'", "`id` int COMMENT 'the key'", "SORTED BY ( name DESC)",
                     "'bucketing_version'='2'", "SKEWED BY (id) ON (('1'),('2'))", "UNIQUE (`c`)", "NOVALIDATE RELY",
                     "FOREIGN KEY (`a`, `b`) REFERENCES `old`.`ruled`(`a`, `b`)", "class:com.example.Mask",
                     "Resource:hdfs:///jars/udf.jar", "min 1 max 6 num_nulls 0 distinct_count 3", "min 1.50 max 1.50"]:
            self.assertIn(part, shown)
        self.assertIn("constraint", self.fails("INSERT INTO old.ruled VALUES (1, 'b', 0);").lower())
        self.assertEqual(self.sql("INSERT INTO old.ruled (a) VALUES (1); SELECT * FROM old.ruled;"), ["1\tx\tNULL"])

    def test_a_new_root_has_the_same_schema(self):
        schema = "SELECT sql, user_version FROM sqlite_schema, pragma_user_version ORDER BY name"
        released = self.query(schema)
        shutil.rmtree(self.root)
        self.sql("SHOW TABLES;")
        self.assertEqual(self.query(schema), released)
