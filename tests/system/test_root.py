"""The root as a folder: what is in it, what happens outside it, and roots that are old, large or damaged."""
import gzip
import json
import os
import resource
import shutil
import sqlite3
from contextlib import closing

from support import BINARY, HiveletTest

SAMPLE = "SELECT k FROM t TABLESAMPLE (BUCKET 1 OUT OF 2) ORDER BY k;"


class RootTest(HiveletTest):
    def edit_metastore(self, statement):
        with closing(sqlite3.connect(self.root / "metastore.db")) as metastore, metastore:
            metastore.execute(statement)

    def test_a_moved_root_works_and_a_copy_leaves_it_alone(self):
        self.sql("CREATE TABLE t PARTITIONED BY (p) AS SELECT 1 AS k, 'a' AS p;")
        moved = self.root.rename(self.folder / "mo[v]ed *")
        shutil.copytree(moved, self.root)
        self.sql("DROP TABLE t;")
        rows = self.sql("SELECT * FROM t; dfs -cat /user/hive/warehouse/t/*/0*;", "--root", moved)
        self.assertEqual(rows, ["1\ta", "1"])

    def test_shown_ddl_makes_the_same_table(self):
        self.sql(r"""CREATE EXTERNAL TABLE `o``dd` (`select` int COMMENT 'a\nb; \\', s struct<`a b`:int>) COMMENT "it's"
                     CLUSTERED BY (`select`) INTO 2 BUCKETS ROW FORMAT DELIMITED FIELDS TERMINATED BY '\003';
                     CREATE VIEW v AS SELECT `select` + 1 FROM `o``dd`;""")
        show = "SHOW CREATE TABLE `o``dd`; SELECT ';'; SHOW CREATE TABLE v; SELECT ';';"
        ddl = self.sql(show)
        self.assertEqual(self.sql("\n".join(ddl) + show, "--temp"), ddl)

    def test_skew_is_shown_again(self):
        self.sql("CREATE TABLE t (a int, b string) SKEWED BY (a, b) ON ((1, 'x'), (-2, 'y')) STORED AS DIRECTORIES;")
        ddl = "\n".join(self.sql("SHOW CREATE TABLE t;"))
        self.assertIn("SKEWED BY (a,b)\n  ON (('1','x'),('-2','y'))", ddl)
        details = "\n".join(self.sql(f"DROP TABLE t; {ddl}; DESCRIBE FORMATTED t;"))
        self.assertRegex(details, r"Skewed Columns:\s+\[a, b\]\s+Skewed Values:\s+\[\[1, x\], \[-2, y\]\]")

    def test_details_of_tables_and_views(self):
        self.sql("CREATE TABLE t (k int NOT NULL); INSERT INTO t VALUES (12); CREATE VIEW v AS SELECT k\nFROM t;")
        rows = [" ".join(row.split()) for row in self.sql("DESCRIBE FORMATTED t; DESCRIBE FORMATTED v;")]
        for row in ["Location: /user/hive/warehouse/t", "Table Type: MANAGED_TABLE", "totalSize 3", "Num Buckets: -1",
                    "k CONSTRAINT `constraint_1` NOT NULL", "Table Type: VIRTUAL_VIEW", "Original Query: SELECT k",
                    "FROM t"]:
            self.assertIn(row, rows)
        self.assertRegex(self.sql("DESCRIBE EXTENDED t;")[-1],
                         r"^Detailed Table Information\tTable\(tableName:t, .*numFiles=1,")

    def test_a_query_without_tables_makes_no_root(self):
        self.assertEqual(self.sql("SELECT 1;"), ["1"])
        self.assertFalse(self.root.exists())

    def test_a_root_may_hold_a_staging_folder_of_the_users_own(self):
        (self.root / "staging/january").mkdir(parents=True)
        (self.root / "staging/january/orders.csv").write_text("1\n")
        (self.root / "staging/0123456789abcdef").write_text("2\n")
        self.assertEqual(self.sql("CREATE TABLE t AS SELECT 1 AS k; SELECT * FROM t;"), ["1"])
        self.assertEqual(sorted(path.name for path in (self.root / "staging").rglob("*")),
                         ["0123456789abcdef", "january", "orders.csv"])

    def test_a_temporary_table_takes_its_location_along_unless_it_is_external(self):
        script = """CREATE TEMPORARY TABLE m (k int) LOCATION '/m';
                    CREATE TEMPORARY EXTERNAL TABLE e LIKE m LOCATION '/e';
                    INSERT INTO m VALUES (1); INSERT INTO e VALUES (2); SELECT * FROM m; SELECT * FROM e;"""
        self.sql(script)
        self.assertEqual(self.sql(script), ["1", "2", "2"])

    def test_a_link_gives_a_folder_no_second_name(self):
        self.sql("CREATE TABLE precious AS SELECT 1 AS k;")
        (self.folder / "link").symlink_to(self.root)
        around = f"'file://{self.folder}/link/dfs/user/hive'"
        self.assertIn("another table or database uses", self.fails(f"CREATE TABLE t (k int) LOCATION {around};"))
        self.sql(f"CREATE EXTERNAL TABLE t (k int) LOCATION {around};")
        self.assertIn("refusing to empty", self.fails("INSERT OVERWRITE TABLE t VALUES (2);"))
        self.assertEqual(self.sql("SELECT * FROM precious;"), ["1"])

    def test_a_read_only_root_can_be_read(self):
        self.sql("CREATE TABLE t AS SELECT 1 AS k;")
        for path in [self.root, *self.root.rglob("*")]:
            self.addCleanup(path.chmod, path.stat().st_mode)
            path.chmod(0o555)
        self.folder.chmod(0o755)
        # Permissions do not bind the superuser, so that one runs a copy of the binary as somebody else.
        user = {"user": 65534, "executable": shutil.copy(BINARY, self.folder)} if os.geteuid() == 0 else {}
        script = "INSERT INTO t VALUES (2); CREATE DATABASE d; SELECT * FROM t"
        done = self.hivelet("-S", "--force", "-e", script, **user)
        self.assertEqual(done.stdout, "1\n", done.stderr)
        self.assertEqual(done.stderr.count("the root is read-only"), 2, done.stderr)

    def test_a_newer_metastore_is_refused(self):
        self.sql("SHOW TABLES;")
        self.edit_metastore("PRAGMA user_version = 99")
        self.assertIn("version 99", self.fails("SHOW TABLES;"))

    def test_a_damaged_metastore_is_named(self):
        for damage in ["UPDATE columns SET type = 'cut<'", "UPDATE tables SET kind = 'ODD'", "DELETE FROM columns",
                       "UPDATE constraints SET kind = 'ODD'", "UPDATE tables SET location = NULL",
                       "UPDATE partitions SET name = 'a=1/b=2'", "DELETE FROM storages",
                       "UPDATE layout_keys SET value = 'gone'", "UPDATE storages SET serde = 'BusySerDe'"]:
            shutil.rmtree(self.root, ignore_errors=True)
            self.sql("CREATE TABLE t (k int NOT NULL) CLUSTERED BY (k) INTO 2 BUCKETS;")
            self.edit_metastore(damage)
            self.assertIn("damaged", self.fails("SELECT * FROM t;"), damage)
        (self.root / "metastore.db").write_text("not a database, " * 100)
        self.assertIn("damaged", self.fails("SHOW TABLES;"))

    def test_ten_thousand_partitions_with_few_descriptors(self):
        script = """CREATE TABLE t (k int) PARTITIONED BY (p int);
                    INSERT INTO t SELECT pos, pos FROM (SELECT posexplode(split(space(9999), ' '))) x;
                    SELECT sum(k) FROM t WHERE p >= 9998; ALTER TABLE t DROP PARTITION (p >= 5000);
                    ALTER TABLE t ADD COLUMNS (v int) CASCADE; ALTER TABLE t RENAME TO u;
                    SELECT count(*), count(v) FROM u;
                    SHOW PARTITIONS u ORDER BY p DESC LIMIT 1; DROP TABLE u;"""
        done = self.hivelet("-S", "-e", script,
                            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256)))
        self.assertEqual(done.stdout.splitlines(), ["19997", "5000\t0", "p=4999"], done.stderr)
        self.assertEqual(list(self.warehouse.iterdir()), [])

    def test_copies_are_numbered_in_turn(self):
        self.sql("CREATE TABLE t (k int);" + "INSERT INTO t VALUES (1);" * 20)
        self.assertCountEqual(os.listdir(self.warehouse / "t"),
                              ["000000_0"] + [f"000000_0_copy_{number}" for number in range(1, 20)])

    def test_many_distinct_values_are_counted_closely(self):
        rows = self.sql("""CREATE TABLE t PARTITIONED BY (p) AS SELECT pos % 200000 * 64 AS k, pos % 3 AS p
                           FROM (SELECT posexplode(split(space(399999), ' '))) x;
                           ANALYZE TABLE t COMPUTE STATISTICS FOR COLUMNS; DESCRIBE FORMATTED t k;""")
        count = next(int(row.split()[1]) for row in rows if row.startswith("distinct_count"))
        self.assertAlmostEqual(count, 200000, delta=10000)

    def test_a_table_follows_its_avro_schema(self):
        schema = self.folder / "t.avsc"
        fields = [{"name": "id", "type": "int"}]
        schema.write_text(json.dumps({"type": "record", "name": "t", "fields": fields}))
        self.sql(f"""CREATE TABLE t CLUSTERED BY (id) INTO 2 BUCKETS STORED AS AVRO
                     TBLPROPERTIES ('avro.schema.url' = 'file://{schema}'); INSERT INTO t VALUES (1);""")
        fields.insert(0, {"name": "note", "type": "string", "default": "none"})
        schema.write_text(json.dumps({"type": "record", "name": "t", "fields": fields}))
        self.assertEqual(self.sql("INSERT INTO t VALUES ('new', 3); SELECT * FROM t WHERE id IN (1, 3) ORDER BY id;"),
                         ["none\t1", "new\t3"])
        self.assertIn("Avro schema", self.fails("ALTER TABLE t ADD COLUMNS (x int);"))
        schema.unlink()
        self.assertIn("t.avsc", self.fails("SELECT * FROM t;"))
        self.sql("DROP TABLE t;")

    def test_files_changed_by_hand_are_read_in_full(self):
        self.sql("CREATE TABLE t (k int) CLUSTERED BY (k) INTO 2 BUCKETS; INSERT INTO t VALUES (1), (2);")
        second = self.warehouse / "t/000001_0"
        second.write_text("4\n")  # the same size
        os.utime(second, (1, 1))
        (self.warehouse / "t/000001_0_copy_1").write_text("6\n7\n")
        self.assertEqual(self.sql(SAMPLE), ["2", "4", "6"])
        self.assertEqual(self.sql("ANALYZE TABLE t COMPUTE STATISTICS;" + SAMPLE), ["2", "4", "6"])

    def test_header_counts_hold_for_a_copy_of_a_file_but_not_for_another_file(self):
        for rows in (2, 1000):
            with self.subTest(rows):
                self.sql(f"""DROP TABLE IF EXISTS t;
                             CREATE TABLE t AS SELECT 'row' FROM (SELECT explode(split(space({rows - 1}), ' '))) x;
                             ANALYZE TABLE t COMPUTE STATISTICS;
                             ALTER TABLE t SET TBLPROPERTIES ('skip.header.line.count' = '1');""")
                file = self.warehouse / "t/000000_0"
                for text, count in [("row\n" * rows, rows), ("top\n" + "row\n" * (rows - 1), rows - 1),
                                    ("row\n" * (rows - 1) + "end\n", rows - 1)]:
                    file.write_text(text)
                    os.utime(file, (0, 0))
                    self.assertEqual(self.sql("SELECT count(*) FROM t;"), [str(count)])

    def test_overwrite_removes_checksums_and_keeps_other_hidden_files(self):
        self.sql("CREATE TABLE t AS SELECT 1 AS k;")
        for name in (".000000_0.crc", "_SUCCESS", ".notes"):
            (self.warehouse / "t" / name).write_text("x\n")
        self.assertEqual(self.sql("INSERT OVERWRITE TABLE t SELECT k + 1 FROM t; SELECT * FROM t;"), ["2"])
        self.assertEqual(sorted(os.listdir(self.warehouse / "t")), [".notes", "000000_0", "_SUCCESS"])


class OutsideTest(HiveletTest):
    """Nothing of the user's own is ever deleted outside the root."""

    def setUp(self):
        super().setUp()
        self.outside = self.folder / "outside"
        self.outside.mkdir()
        (self.outside / "2024_01.csv").write_text("1\n")
        self.url = f"'file://{self.outside}'"

    def tearDown(self):
        self.assertEqual(os.listdir(self.outside), ["2024_01.csv"])
        self.assertEqual((self.outside / "2024_01.csv").read_text(), "1\n")

    def test_managed_things_cannot_live_there(self):
        self.assertIn("EXTERNAL", self.fails(f"CREATE TABLE t (k int) LOCATION {self.url};"))
        self.assertIn("under the root", self.fails(f"CREATE DATABASE d LOCATION {self.url};"))
        self.sql("CREATE TABLE t (k int) PARTITIONED BY (p int);")
        self.assertIn("under the root", self.fails(f"ALTER TABLE t SET LOCATION {self.url};"))
        self.assertIn("under the root", self.fails(f"ALTER TABLE t ADD PARTITION (p = 1) LOCATION {self.url};"))

    def test_a_table_made_managed_keeps_its_files(self):
        self.sql(f"""CREATE EXTERNAL TABLE t (k int) LOCATION {self.url};
                     CREATE EXTERNAL TABLE u (k int) PARTITIONED BY (p int);
                     ALTER TABLE u ADD PARTITION (p = 1) LOCATION {self.url} PARTITION (p = 2) LOCATION {self.url};
                     ALTER TABLE t SET TBLPROPERTIES ('EXTERNAL' = 'FALSE');
                     ALTER TABLE u SET TBLPROPERTIES ('external.table.purge' = 'true');""")
        self.assertIn("outside the root", self.fails("TRUNCATE TABLE t;"))
        self.assertIn("2024_01.csv", self.fails("INSERT OVERWRITE TABLE t VALUES (2);"))
        self.assertEqual(self.sql("ALTER TABLE t RENAME TO v; SELECT * FROM v;"), ["1"])
        for statement in ("DROP TABLE v", "ALTER TABLE u DROP PARTITION (p = 1)", "DROP TABLE u"):
            self.assertIn("were kept", self.hivelet("-e", statement).stderr)

    def test_a_link_does_not_lead_a_delete_out(self):
        self.sql("CREATE TABLE t (k int); CREATE TABLE u (k int);")
        (self.warehouse / "t").rmdir()
        (self.warehouse / "t").symlink_to(self.outside)
        (self.warehouse / "u/inner").symlink_to(self.outside)
        self.assertIn("outside the root", self.fails("TRUNCATE TABLE t;"))
        self.assertIn("refusing", self.fails("dfs -rm /user/hive/warehouse/t/2024_01.csv;"))
        self.assertEqual(self.sql("SELECT * FROM u; DROP TABLE t; DROP TABLE u;"), ["1"])

    def test_a_restricted_session_has_no_way_out(self):
        self.sql(f"""CREATE EXTERNAL TABLE e (k int) LOCATION {self.url}; CREATE TABLE t (k int);
                     CREATE TABLE u (k int); CREATE EXTERNAL TABLE p (k int) PARTITIONED BY (n int);
                     ALTER TABLE p ADD PARTITION (n = 1) LOCATION {self.url};""")
        (self.root / "dfs/link").symlink_to(self.outside)
        (self.warehouse / "t/file").symlink_to(self.outside / "2024_01.csv")
        for statement in ["SELECT * FROM e", "SELECT * FROM p", "SELECT * FROM t", "INSERT INTO e VALUES (2)",
                          "INSERT INTO p VALUES (2, 1)", "dfs -ls /link", "dfs -ls /l*/*", "dfs -cat /link/2024_01.csv",
                          "dfs -mkdir /link/d", "dfs -cp /user/hive/warehouse/t /copy",
                          "dfs -put outside /in", "dfs -get /user outside", f"dfs -cat file://{self.root}/metastore.db",
                          "LOAD DATA INPATH '/link' INTO TABLE u", "INSERT OVERWRITE DIRECTORY '/link/d' SELECT 1",
                          "EXPORT TABLE u TO '/link/d'", f"CREATE EXTERNAL TABLE x (k int) LOCATION {self.url}",
                          "source outside/2024_01.csv", "SELECT TRANSFORM (1) USING 'cat'"]:
            self.assertIn("restricted session", self.fails(f"{statement};", "--restricted"), statement)
        self.assertEqual(self.sql("INSERT INTO u VALUES (3); DROP TABLE t; SELECT * FROM u;", "--restricted"), ["3"])

    def test_overwrite_replaces_only_output_and_what_was_loaded(self):
        self.assertIn("2024_01.csv", self.fails("INSERT OVERWRITE LOCAL DIRECTORY 'outside' SELECT 2;"))
        self.sql(f"""CREATE EXTERNAL TABLE t (k int) LOCATION 'file://{self.folder}/new/table';
                     LOAD DATA INPATH 'file://{self.outside}/2024_01.csv' INTO TABLE t; INSERT INTO t VALUES (2);
                     INSERT OVERWRITE TABLE t SELECT sum(k) FROM t;""")
        self.assertEqual(os.listdir(self.folder / "new/table"), ["000000_0"])
        self.sql("INSERT OVERWRITE LOCAL DIRECTORY 'new/table' SELECT k * 2 FROM t;")
        self.assertEqual((self.folder / "new/table/000000_0").read_text(), "6\n")

    def test_dfs_copies_in_and_out_but_removes_only_inside(self):
        (self.folder / "a.gz").write_bytes(gzip.compress(b"line\n" * 100000))
        self.sql("dfs -put outside /in; dfs -copyFromLocal a.gz /in; dfs -put -f a.gz /in; dfs -get /in copy;")
        self.assertEqual(sorted(os.listdir(self.folder / "copy")), ["2024_01.csv", "a.gz"])
        self.assertEqual(self.sql("dfs -text /in/a.gz;"), ["line"] * 100000)
        self.assertIn("already exists", self.fails("dfs -get /in/2024_01.csv outside;"))
        for command in (f"-rm -r file://{self.outside}", f"-mv file://{self.outside} /x", "-rm -r /",
                        f"-cp -f /in/a.gz file://{self.outside}/2024_01.csv"):
            self.assertIn("refusing", self.fails(f"dfs {command};"))
        self.assertIn("climbs out of its file system", self.fails("dfs -ls /../;"))
        for command in ("-cat /{..,x}/metastore.db", "-ls /.*/locks"):
            self.assertIn("no such file or folder", self.fails(f"dfs {command};"))

    def test_partitions_outside_the_root_are_overwritten_in_place(self):
        self.sql(f"""CREATE EXTERNAL TABLE t (k int) PARTITIONED BY (p int) LOCATION 'file://{self.folder}/table';
                     INSERT INTO t VALUES (1, 1), (2, 2); INSERT OVERWRITE TABLE t SELECT k * 10, p FROM t;""")
        files = {str(path.relative_to(self.folder)): path.is_file() and path.read_text()
                 for path in self.folder.glob("table/**/*")}
        self.assertEqual(files, {"table/p=1": False, "table/p=1/000000_0": "10\n",
                                 "table/p=2": False, "table/p=2/000000_0": "20\n"})

    def test_export_and_import_between_roots(self):
        self.sql(f"""CREATE TABLE t (k int COMMENT 'it''s') PARTITIONED BY (p string); INSERT INTO t VALUES (1, 'a/b');
                     EXPORT TABLE t TO 'file://{self.folder}/export';""")
        self.assertEqual(self.sql(f"IMPORT FROM 'file://{self.folder}/export'; SELECT * FROM t;", "--temp"), ["1\ta/b"])
        self.assertIn("not empty", self.fails(f"EXPORT TABLE t TO {self.url};"))
        for text, complaint in [('{"version": "0.2"}', "exported by Hive"), ("DROP TABLE t", "no plain CREATE TABLE")]:
            (self.folder / "export/_metadata").write_text(text)
            self.assertIn(complaint, self.fails(f"IMPORT TABLE u FROM 'file://{self.folder}/export';"))

    def test_dfs_ls_prints_as_hadoop_does(self):
        self.sql("dfs -put outside /in;")
        (self.root / "dfs/in/2024_01.csv").chmod(0o640)
        os.utime(self.root / "dfs/in/2024_01.csv", (0, 86400))
        done = self.hivelet("-S", "-e", "hdfs dfs -ls /in", env={"USER": "ann"})
        self.assertEqual(done.stdout, "Found 1 items\n"
                                      "-rw-r-----   1 ann supergroup          2 1970-01-02 00:00 /in/2024_01.csv\n")
