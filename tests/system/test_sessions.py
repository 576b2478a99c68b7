"""Several sessions on one root."""
import signal
import sqlite3
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

from support import BINARY, HiveletTest

SHELLS = 8


class SessionsTest(HiveletTest):
    def at_once(self, scripts):
        with ThreadPoolExecutor(len(scripts)) as pool:
            return list(pool.map(self.sql, scripts))

    def start(self, *args):
        process = subprocess.Popen([BINARY, "-S", *args], cwd=self.folder, env=self.env, text=True,
                                   stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def start_stuck_reader(self, setup="", table="big"):
        """A query of the rows of table big that has begun, and cannot end until its output is read."""
        self.sql("CREATE TABLE big AS SELECT space(1000) AS s FROM (SELECT explode(split(space(9999), ' '))) x;")
        self.sql(setup)
        reader = self.start("-e", f"SELECT * FROM {table}")
        reader.stdout.readline()
        return reader

    def test_writers_that_read_each_other_lose_no_row(self):
        tables, rounds = 3, 12
        self.sql("".join(f"CREATE TABLE t{t} (shell int, n int) PARTITIONED BY (p int);" for t in range(tables)))
        scripts = []
        for shell in range(SHELLS):
            script = ""
            for n in range(rounds):
                own, other = f"t{(shell + n) % tables}", f"t{(shell + n + 1) % tables}"
                script += f"""INSERT INTO {own} VALUES ({shell}, {n}, {n % 2});
                              INSERT OVERWRITE TABLE {other} SELECT a.* FROM {other} a
                              CROSS JOIN (SELECT count(*) AS c FROM {own}) b WHERE b.c > 0;"""
            scripts.append(script)
        self.at_once(scripts)
        rows = self.sql("".join(f"SELECT shell, n FROM t{t};" for t in range(tables)))
        self.assertCountEqual(rows, [f"{shell}\t{n}" for shell in range(SHELLS) for n in range(rounds)])
        self.assertEqual(list(self.root.glob("staging/*")), [])

    def test_row_changes_and_upkeep_lose_no_change(self):
        self.sql("""CREATE TRANSACTIONAL TABLE t (k int, n int) CLUSTERED BY (k) INTO 2 BUCKETS;
                    INSERT INTO t VALUES (0, 0); CREATE MATERIALIZED VIEW v AS SELECT count(*) AS c FROM t;""")
        rounds = 6
        script = """UPDATE t SET n = n + 1 WHERE k = 0; INSERT INTO t VALUES (-{0}, 0);
                    MERGE INTO t USING (SELECT {0} AS k) s ON t.k = s.k
                    WHEN MATCHED THEN UPDATE SET n = n + 1 WHEN NOT MATCHED THEN INSERT VALUES (s.k, 1);
                    ALTER TABLE t COMPACT 'major'; DELETE FROM t WHERE k = -{0};
                    ALTER MATERIALIZED VIEW v REBUILD; ANALYZE TABLE t COMPUTE STATISTICS FOR COLUMNS;"""
        self.at_once([script.format(shell + 1) * rounds for shell in range(SHELLS)])
        self.assertEqual(self.sql("SELECT * FROM t ORDER BY k; SELECT count(*) FROM v;"),
                         [f"0\t{SHELLS * rounds}"] + [f"{shell + 1}\t{rounds}" for shell in range(SHELLS)] + ["1"])

    def test_readers_never_see_half_a_commit(self):
        self.sql("""CREATE TABLE a (v int) PARTITIONED BY (p int); CREATE TABLE b (v int);
                    INSERT INTO a VALUES (0, 1), (0, 2), (0, 3); INSERT INTO b VALUES (0), (0), (0);""")
        write = "FROM a INSERT OVERWRITE TABLE a SELECT v + 1, p INSERT OVERWRITE TABLE b SELECT v + 1;" * 25
        read = "SELECT count(*), count(DISTINCT v) FROM (SELECT v FROM {} UNION ALL SELECT v FROM {}) x;"
        results = self.at_once([write, write, read.format("a", "b") * 150, read.format("b", "a") * 150])
        self.assertEqual(set(results[2] + results[3]), {"6\t1"})
        self.assertEqual(self.sql("SELECT DISTINCT v FROM b;"), ["50"])

    def test_a_new_root_and_the_same_ddl_from_all(self):
        script = """CREATE DATABASE IF NOT EXISTS d; CREATE TABLE IF NOT EXISTS d.t (k int) PARTITIONED BY (p int);
                    CREATE VIEW IF NOT EXISTS d.v AS SELECT k FROM d.t;
                    ALTER TABLE d.t ADD IF NOT EXISTS PARTITION (p = 1);
                    ALTER TABLE d.t SET TBLPROPERTIES ('shell{0}' = 'x'); INSERT INTO d.t VALUES ({0}, 1);"""
        self.at_once([script.format(shell) for shell in range(SHELLS)])
        self.assertEqual(self.sql("SELECT count(*) FROM d.v;"), [str(SHELLS)])
        self.assertEqual(sum(row.startswith("shell") for row in self.sql("SHOW TBLPROPERTIES d.t;")), SHELLS)

    def test_a_commit_waits_for_a_reader_and_says_so(self):
        reader = self.start_stuck_reader()
        self.assertIn("another session is still using", self.fails("SET hivelet.lock.timeout=0; DROP TABLE big;"))
        writer = self.start("-e", "DROP TABLE big")
        self.assertIn("waiting for another session", writer.stderr.readline())
        self.assertEqual(len(reader.stdout.readlines()), 9999)
        self.assertEqual(writer.wait(), 0)
        self.assertEqual(self.sql("SHOW TABLES;"), [])

    def run_while_a_file_arrives(self, statement, folder, name):
        """The statement has read its files, and waits for a reader of table big, when the file is put in the folder."""
        reader = self.start_stuck_reader("""ALTER TABLE big SET TBLPROPERTIES ('transactional' = 'true');
                                            INSERT INTO big VALUES ('second');
                                            INSERT OVERWRITE DIRECTORY '/in' SELECT 'old';""")
        writer = self.start("-e", statement)
        self.assertIn("waiting for another session", writer.stderr.readline())
        (folder / name).write_text("arrived\n")
        reader.kill()
        self.assertEqual(writer.wait(), 0)
        self.assertEqual(self.sql("SELECT count(*) FROM big WHERE s = 'arrived';"), ["1"])

    def test_a_compaction_keeps_a_file_that_arrives_meanwhile(self):
        self.run_while_a_file_arrives("ALTER TABLE big COMPACT 'major'", self.warehouse / "big", "late")

    def test_a_delete_starts_again_if_its_file_is_replaced_meanwhile(self):
        self.run_while_a_file_arrives("DELETE FROM big WHERE s = 'second'", self.warehouse / "big", "000000_0_copy_1")

    def test_a_load_starts_again_if_its_file_is_replaced_meanwhile(self):
        self.run_while_a_file_arrives("LOAD DATA INPATH '/in' INTO TABLE big", self.root / "dfs/in", "000000_0")

    def assert_wait(self, *statements):
        for statement in statements:
            with self.subTest(statement):
                self.assertIn("another session is still using", self.fails(f"SET hivelet.lock.timeout=0; {statement};"))

    def test_a_reader_holds_back_changes_inside_and_around_its_folder(self):
        self.start_stuck_reader("""CREATE TABLE t (s string) PARTITIONED BY (p int);
                                   INSERT INTO t SELECT s, 1 FROM big;
                                   CREATE EXTERNAL TABLE part (s string) LOCATION '/user/hive/warehouse/t/p=1';""", "t")
        self.assert_wait("INSERT OVERWRITE TABLE part VALUES ('a')",
                         "INSERT OVERWRITE DIRECTORY '/user/hive/warehouse/t/p=1' SELECT 'a'",
                         "LOAD DATA INPATH '/user/hive/warehouse/t/p=1' INTO TABLE big",
                         "dfs -rm -r /user/hive", "dfs -mv /user/hive/warehouse/t/p=1/000000_0 /")
        self.sql("SET hivelet.lock.timeout=0; TRUNCATE TABLE big; dfs -cp /user/hive/warehouse/big /user/hive/copy;")

    def test_a_reader_holds_back_changes_to_partitions_that_lie_elsewhere(self):
        self.start_stuck_reader("""CREATE EXTERNAL TABLE t (s string) PARTITIONED BY (p int) LOCATION '/t';
                                   ALTER TABLE t ADD PARTITION (p = 1) LOCATION '/user/hive/warehouse/big'
                                       PARTITION (p = 2) LOCATION '/data/a' PARTITION (p = 3) LOCATION '/data/b';
                                   CREATE EXTERNAL TABLE u LIKE t;
                                   ALTER TABLE u ADD PARTITION (p = 1) LOCATION '/data/b';""", "t")
        self.assert_wait("TRUNCATE TABLE big", "INSERT INTO u VALUES ('a', 1)")
        self.sql("SET hivelet.lock.timeout=0; INSERT INTO u VALUES ('a', 2);")

    def test_dropping_very_many_tables_still_waits_for_a_reader_of_one(self):
        tables = "".join(f"CREATE VIEW d.v{n} AS SELECT 1;" for n in range(1001))
        reader = self.start_stuck_reader(f"CREATE DATABASE d; CREATE TABLE d.t AS SELECT * FROM big; {tables}", "d.t")
        self.assert_wait("DROP DATABASE d CASCADE")
        reader.kill()
        self.assertEqual(self.sql("DROP DATABASE d CASCADE; SHOW DATABASES;"), ["default"])

    def test_a_wait_can_be_cancelled_and_a_dead_session_holds_nothing(self):
        reader = self.start_stuck_reader()
        writer = self.start("-e", "TRUNCATE TABLE big")
        self.assertIn("waiting for another session", writer.stderr.readline())
        writer.send_signal(signal.SIGINT)
        self.assertNotEqual(writer.wait(), 0)
        self.assertEqual(self.sql("SELECT count(*) FROM big;"), ["10000"])
        reader.kill()
        self.assertEqual(self.sql("TRUNCATE TABLE big; SELECT count(*) FROM big;"), ["0"])

    def test_a_wait_for_the_metastore_can_be_cancelled(self):
        self.sql("CREATE TABLE t (k int);")
        with closing(sqlite3.connect(self.root / "metastore.db")) as metastore:
            metastore.execute("BEGIN EXCLUSIVE")
            session = self.start("-e", "SHOW TABLES")
            while "metastore.db" not in str([file.resolve() for file in Path(f"/proc/{session.pid}/fd").iterdir()]):
                time.sleep(0.01)
            session.send_signal(signal.SIGINT)
            self.assertIn("cancelled", session.stderr.read())

    def test_temporary_tables_are_private_and_go_with_their_session(self):
        script = "CREATE TEMPORARY TABLE t AS SELECT space(999) FROM (SELECT explode(split(space(9999), ' '))) x;"
        self.sql(script)
        self.assertEqual(list(self.root.glob("dfs/tmp/hive/*")), [])
        session = self.start("-e", script + "SELECT * FROM t")
        session.stdout.readline()
        self.assertEqual(self.sql("CREATE TABLE u (k int); SHOW TABLES;"), ["u"])
        self.assertEqual(len(list(self.root.glob("dfs/tmp/hive/*"))), 1)
        session.kill()
        session.wait()
        self.sql("SELECT * FROM u;")
        self.assertEqual(list(self.root.glob("dfs/tmp/hive/*")) + list(self.root.glob("staging/*")), [])
