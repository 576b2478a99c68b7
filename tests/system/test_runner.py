"""hivelet --test, as users meet it."""
import re
import xml.etree.ElementTree as xml

from support import HiveletTest

TWO_ROWS = "SELECT * FROM (VALUES (1), (2)) t(a)"


class Runner(HiveletTest):
    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(text)
        return path

    def differences(self, text, name="a.hql"):
        """The - and + lines of a test's report."""
        done = self.hivelet("--test", self.write(name, text))
        lines = [line for line in done.stdout.splitlines() if line[:2] in ("- ", "+ ")]
        self.assertEqual(done.returncode, 1 if lines else 0, done.stdout + done.stderr)
        return lines

    def test_order_counts_only_with_order_by(self):
        self.assertEqual(self.differences(f"{TWO_ROWS};\n--> 2\n--> 1\n"), [])
        self.assertNotEqual(self.differences(f"{TWO_ROWS} ORDER BY a;\n--> 2\n--> 1\n"), [])

    def test_missing_and_unexpected_rows(self):
        self.assertEqual(self.differences(f"{TWO_ROWS};\n--> 1\n--> 1\n"), ["- 1", "+ 2"])
        self.assertEqual(self.differences("SELECT 1;"), ["+ 1"])
        self.assertEqual(self.differences("SELECT 'a ';\n--> a\n"), ["- a", "+ a "])
        self.assertEqual(self.differences("SELECT '';\n-->\nSELECT 2\n--> 3"), ["- 3", "+ 2"])
        self.assertEqual(self.differences(f"{TWO_ROWS};\n--> 2\n--> ...\n{TWO_ROWS};\n--> 3\n--> ...\n"), ["- 3"])

    def test_failures_and_notices(self):
        self.assertEqual(self.differences("SELECT 1;\n--> FAILED: x\n"), ["- FAILED: x", "+ 1"])
        self.assertEqual(len(self.differences("SELEC 1;\n--> FAILED: another cause\n")), 2)
        self.assertRegex(self.differences("\nSELEC 1;")[0], r"^\+ FAILED: .*a\.hql:2:1: ")
        self.assertEqual(self.differences("ADD JAR a;\n--> WARNING: JAR\n")[0], "- WARNING: JAR")

    def test_markdown_blocks(self):
        page = "It's SQL;\n```sql\nSET a=1\n```\n```text\nnot; sql\n```\n```sql\nSELECT ${hiveconf:a};\n--> 2\n```\n"
        self.assertEqual(self.differences(page, "a.md"), ["- 2", "+ 1"])

    def test_a_folder_of_jobs_and_their_tests(self):
        self.write("jobs/job.hql", "CREATE TABLE t (a INT); LOAD DATA LOCAL INPATH '${file}' INTO TABLE t;")
        self.write("jobs/rows.txt", "7\n")
        self.write("setup.hql", "SET hivevar:job=job.hql;")
        for name in "abc":
            self.write(f"jobs/{name}.hql", "source ${job};\nSELECT * FROM t;\n--> 7\n")
        done = self.hivelet("-i", "setup.hql", "-d", "file=rows.txt", "--test", "jobs")
        self.assertEqual((done.returncode, done.stdout), (0, "3 passed, 0 failed, 1 skipped (no --> line)\n"))
        self.assertFalse(self.root.exists())
        self.assertIn("gone.hql", self.hivelet("-i", "gone.hql", "--test", "jobs").stdout)

    def test_nothing_to_run_is_a_failure(self):
        self.assertIn("does not exist", self.fails("", "--test", "gone"))
        self.assertIn("found no tests", self.fails("", "--test", "."))

    def test_update_rewrites_only_what_differs(self):
        kept = f"-- Kept.\n{TWO_ROWS};\n--> 2\n--> 1\n\n"
        path = self.write("a.hql", kept + "SELECT 1; SELECT 2; -- two\n--> 9\n--> 9\n\nSELEC;\n--> FAILED: TODO\n"
                          "SELECT 3")
        self.assertIn("1 updated", self.hivelet("--test", "--update", path).stdout)
        self.assertRegex(path.read_text().removeprefix(kept),
                         r"\ASELECT 1;\n--> 1\n SELECT 2; -- two\n--> 2\n\n"
                         r"SELEC;\n--> FAILED: syntax.*\nSELECT 3\n--> 3\n\Z")
        self.assertEqual(self.hivelet("--test", path).returncode, 0)

    def test_update_never_changes_whether_a_statement_fails(self):
        self.write("job.hql", "SET hive.cli.errors.ignore=true; SELECT assert_true(false); SELECT 1;")
        for text in ("SELECT assert_true(1 = 2);\n--> NULL\n", "SELECT assert_true(false);\n--> FAILED: other\n",
                     "source job.hql;\n", "SELECT * FROM gone;\n", "!false;\n", "SELECT 1;\n--> FAILED: x\n",
                     "SELECT 'WARNING: a row';\n", "quit;\nSELECT 1;\n--> 1\n"):
            path = self.write("a.hql", "SELECT 1;\n--> 2\n" + text)
            done = self.hivelet("--test", "--update", path)
            self.assertEqual((done.returncode, path.read_text()), (1, "SELECT 1;\n--> 2\n" + text))
            self.assertIn("Not updated: ", done.stdout)

    def test_answers_after_quit_do_not_pass(self):
        self.assertEqual(self.differences("quit;\nSELECT 1;\n--> 1\n"), ["- 1"])

    def test_contains(self):
        self.assertEqual(self.differences("SELECT 'a b c';\n--> CONTAINS: b c\n"), [])
        self.assertEqual(self.differences("SELECT 'a b c';\n--> CONTAINS: d\n"), ["- CONTAINS: d"])

    def test_update_writes_no_row_that_would_mean_something_else(self):
        test = self.folder / "a.hql"
        for row in ("...", "CONTAINS: a", "WARNING: a", "a\\r"):
            test.write_text(f"SELECT '{row}';\n")
            done = self.hivelet("--test", "--update", test)
            self.assertIn("read back as something else", done.stdout)
            self.assertEqual((done.returncode, test.read_text()), (1, f"SELECT '{row}';\n"))

    def test_logs_are_kept_in_tmpdir(self):
        (self.folder / "a.hql").write_text("SELECT 1;\n--> 1\n")
        done = self.hivelet("--test", "a.hql", env={"TMPDIR": str(self.folder / "missing")})
        self.assertIn(f"cannot create a temporary file in {self.folder}/missing", done.stderr)

    def test_skipped_files_are_counted_and_named(self):
        self.write("a.sql", "SELECT 1;\n--> 1\n")
        self.write("b.hql", "SELECT assert_true(false);")
        done = self.hivelet("-v", "--test", ".", "--junit", "report.xml")
        self.assertEqual(done.stdout, "skipped ./b.hql\n1 passed, 0 failed, 1 skipped (no --> line)\n")
        self.assertIsNotNone(xml.parse(self.folder / "report.xml").find("testcase[@name='./b.hql']/skipped"))

    def test_the_time_zone_is_utc_unless_set(self):
        path = self.write("a.hql", "SELECT from_unixtime(0);\n--> 1970-01-01 00:00:00\n")
        self.assertEqual(self.hivelet("--test", path, env={"TZ": "Asia/Tokyo"}).returncode, 0)
        self.assertIn("+ 1970-01-01 09:00:00",
                      self.hivelet("--test", path, "--hiveconf", "hive.local.time.zone=Asia/Tokyo").stdout)

    def test_a_job_in_another_folder_finds_what_it_sources(self):
        self.write("jobs/job.hql", "source beside.hql; source jobs/from_start.hql;")
        self.write("jobs/beside.hql", "SELECT 1;")
        self.write("jobs/from_start.hql", "SELECT 2;")
        self.assertEqual(self.differences("source ../jobs/job.hql;\n--> 1\n--> 2\n", "tests/a.hql"), [])
        self.assertIn("beside.hql", self.fails("", "-f", "jobs/job.hql"))

    def test_update_keeps_windows_line_ends(self):
        path = self.folder / "a.hql"
        path.write_bytes("\ufeffSELECT 1;\r\n--> 2\r\n".encode())
        self.hivelet("--test", "--update", path)
        self.assertEqual(path.read_bytes(), "\ufeffSELECT 1;\r\n--> 1\r\n".encode())

    def test_a_job_that_quits_does_not_end_the_test(self):
        self.write("job.hql", "CREATE TABLE t AS SELECT 1;\nexit;\nDROP TABLE t;")
        self.assertEqual(self.differences("source job.hql;\nSELECT * FROM t;\n--> 2\n"), ["- 2", "+ 1"])

    def test_spaces_in_place_of_a_tab_are_named(self):
        path = self.write("a.hql", "SELECT 1, 2;\n--> 1   2\n\nSELECT\n1, 2; SELECT 3;\n--> 4\n")
        report = self.hivelet("--test", path).stdout
        self.assertEqual(report.count("only spaces and tabs differ"), 1)
        self.assertEqual(re.findall(r"a\.hql:(\d+):", report), ["1", "4", "5"])

    def test_junit(self):
        self.write("good.hql", "SELECT 1;\n--> 1\n")
        self.write("bad&.hql", "SELECT '<\\001>';\n--> 1\n")
        self.assertEqual(self.hivelet("--test", ".", "--junit", "report.xml").returncode, 1)
        suite = xml.parse(self.folder / "report.xml").getroot()
        self.assertEqual((suite.get("tests"), suite.get("failures")), ("2", "1"))
        self.assertIn("+ <^A>", suite.find("testcase[@name='./bad&.hql']/failure").text)
