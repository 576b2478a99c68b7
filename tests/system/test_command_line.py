"""Flags, streams, exit statuses and output formats."""
import csv
import io
import json
import re
import subprocess

from support import BINARY, PROJECT, HiveletTest

MANY_ROWS = "SELECT n FROM (SELECT posexplode(split(space(199999), ' ')) AS (n, s)) t"
AWKWARD = r"""SELECT 1 AS id, '你好' AS word, 'a,"b"\n\t\001' AS odd, CAST(NULL AS INT) AS nothing"""


class Streams(HiveletTest):
    def test_rows_go_to_stdout_and_the_rest_to_stderr(self):
        done = self.hivelet("-e", "SET a=1; SET a; SELECT 1, 'x'")
        self.assertEqual(done.stdout, "a=1\n1\tx\n")
        self.assertRegex(done.stderr, r"\AOK\nTime taken: \d+\.\d{3} seconds, Fetched: 1 row\(s\)\n\Z")

    def test_silent_keeps_notices(self):
        self.assertRegex(self.hivelet("-S", "-e", "ADD JAR a.jar; SELECT 1").stderr, r"\ANOTICE: [^\n]*\n\Z")

    def test_verbose_echoes(self):
        self.assertEqual(self.sql("SELECT\n1;", "-v"), ["SELECT", "1;", "1"])

    def test_a_failure_stops_the_script_unless_forced(self):
        for flags, rows in (([], "1\n"), (["--force"], "1\n2\n")):
            done = self.hivelet(*flags, "-e", "SELECT 1; SELECT x; SELECT 2")
            self.assertEqual((done.returncode, done.stdout), (1, rows))

    def test_an_error_gives_file_line_and_column(self):
        (self.folder / "outer.hql").write_text("SELECT 1;\nsource inner.hql;")
        (self.folder / "inner.hql").write_bytes("\ufeff-- 注释\r\nSELECT 2;\tSELECT '你', nope;\r\n".encode())
        lines = self.hivelet("-S", "-f", "outer.hql").stderr.splitlines()
        self.assertRegex(lines[0], r"^FAILED: inner\.hql:2:23: .*nope")
        self.assertEqual(lines[1:3], ["    SELECT 2; SELECT '你', nope;", " " * 27 + "^^^^"])

    def test_a_long_line_is_cut_around_the_place(self):
        lines = self.fails("SELECT " + "1, " * 500 + "?" + ", 2" * 500).splitlines()
        self.assertLess(len(lines[1]), 80)
        self.assertEqual(lines[1].index("?"), lines[2].index("^"))
        lines = self.fails("SELECT '" + "好" * 500 + "', ?, '" + "好" * 500 + "'").splitlines()
        on_screen = lines[1].replace("好", "##")
        self.assertLess(len(on_screen), 80)
        self.assertEqual(on_screen.index("?"), lines[2].index("^"))

    def test_every_error_of_a_forced_script_has_its_place(self):
        script = "SELECT x; SELECT\n1; SELECT y;\n\n" * 10000
        places = [f"{3 * i + line}:{column}" for i in range(10000) for line, column in ((1, 8), (2, 11))]
        (self.folder / "a.hql").write_text(script)
        self.assertEqual(re.findall(r"a\.hql:(\d+:\d+)", self.fails("", "--force", "-f", "a.hql")), places)
        self.assertEqual(re.findall(r"line (\d+):", self.fails(script, "--force")), [p.split(":")[0] for p in places])

    def test_what_is_never_closed_is_named(self):
        for opening, what in (("'a;", "string"), ("`a;", "name"), ("/* a;", "comment")):
            self.assertIn(f"line 1:8: this {what} is never closed", self.fails("SELECT " + opening))
        self.assertIn("unexpected byte 0x00", self.fails("SELECT \0"))

    def test_a_pipe_is_answered_statement_by_statement(self):
        with subprocess.Popen([BINARY, "-S"], env=self.env, text=True, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                              stderr=subprocess.PIPE) as process:
            for text, answer in (("SELECT 1; SELECT\n", "1\n"), ("2;\n", "2\n")):
                process.stdin.write(text)
                process.stdin.flush()
                self.assertEqual(process.stdout.readline(), answer)
            self.assertIn("line 3:8:", process.communicate("SELECT x")[1])

    def test_a_long_statement_from_a_pipe(self):
        self.assertEqual(self.sql("SELECT count(*) FROM (VALUES " + "(';'),\n" * 100000 + "('')) t;"), ["100001"])

    def test_a_closed_pipe_ends_it_quietly(self):
        with subprocess.Popen([BINARY, "-S", "--force", "-e", MANY_ROWS + "; CREATE TABLE late (a INT)"], env=self.env,
                              stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
            self.assertEqual(process.stdout.readline(), b"0\n")
            process.stdout.close()
            self.assertEqual((process.stderr.read(), process.wait()), (b"", 141))
        self.assertEqual(self.sql("SHOW TABLES"), [])

    def test_a_full_output_is_an_error(self):
        for args in (["-e", "SELECT 1"], ["--export-catalog"], ["--function-reference"], ["--help"]):
            with open("/dev/full", "w") as full:
                done = subprocess.run([BINARY, *args], env=self.env, stdout=full, stderr=subprocess.PIPE)
            self.assertEqual(done.returncode, 1)
            self.assertEqual(done.stderr.count(b"cannot write the output: No space left"), 1)

    def test_a_command_may_reach_a_pipe_in_pieces(self):
        with subprocess.Popen([BINARY, "-S"], env=self.env, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as shell:
            shell.stdin.write(b"SELECT 1; SET x='a;")
            shell.stdin.flush()
            self.assertEqual(shell.stdout.readline(), b"1\n")
            self.assertEqual(shell.communicate(b"b';\nSET x;")[0], b"x='a;b'\n")

    def test_a_mode_obeys_or_refuses_a_flag(self):
        (self.folder / "tables.hql").write_text("CREATE TABLE t (a int);")
        self.assertIn("TABLE `default`.`t`", self.hivelet("--temp", "-i", "tables.hql", "--export-catalog").stdout)
        self.assertIn("does not go with --check", self.hivelet("--restricted", "--check", "tables.hql").stderr)

    def test_a_switch_is_true_or_false(self):
        done = self.hivelet("--temp=no", "-e", "SELECT 1")
        self.assertEqual((done.returncode, done.stdout), (2, ""))
        self.sql("CREATE TABLE kept (a int)", "--temp=FALSE")
        self.assertEqual(self.sql("SHOW TABLES", "--outputformat=PLAIN"), ["kept"])


class Flags(HiveletTest):
    def test_variables_and_settings(self):
        rows = self.sql("RESET; SELECT '${a} ${b} ${hiveconf:c}'", "--hivevar", "a=1=2", "-d", "b=", "-hiveconf", "c=3")
        self.assertEqual(rows, ["1=2  3"])

    def test_database_then_init_files(self):
        self.sql("CREATE DATABASE shop")
        (self.folder / ".hiverc").write_text("SELECT 'rc';")
        (self.folder / "init").write_text("SELECT current_database();")
        self.assertEqual(self.sql("SELECT 1"), ["rc", "1"])
        self.assertEqual(self.sql("SELECT 1", "-i", "init", "--database", "shop"), ["shop", "1"])
        self.assertEqual(self.hivelet("--force", "--database", "nope", "-e", "SELECT 1").stdout, "")

    def test_the_root(self):
        for flags, env, root in ((["--root", "a"], {}, "a"), ([], {"HIVELET_ROOT": ""}, ".local/share/hivelet"),
                                 ([], {"HIVELET_ROOT": "", "XDG_DATA_HOME": str(self.folder / "x")}, "x/hivelet")):
            self.hivelet(*flags, "-e", "CREATE TABLE t (a INT)", env=env)
            self.assertTrue((self.folder / root / "metastore.db").exists(), root)

    def test_temp_leaves_nothing(self):
        done = self.hivelet("--temp", "-e", "CREATE TABLE t AS SELECT 1", env={"TMPDIR": str(self.folder)})
        self.assertEqual((done.returncode, list(self.folder.iterdir())), (0, []))

    def test_bad_usage(self):
        for flags in ("--nope", "-e", "-e a -f b", "-e a -e b", "job.hql", "--test", "--update", "--hivevar a",
                      "--root a --temp", "--outputformat=xml", "--hiveconf hivelet.nope=1", "--on-spark local",
                      "--location-prefix x", "--learn -e a", "--root=", "--hive 5", "--port 1", "--serve --port x",
                      "--grade sheet", "--check", "--test --check a"):
            done = self.hivelet(*flags.split())
            self.assertEqual(done.returncode, 2, flags)
            self.assertIn("FAILED: ", done.stderr)

    def test_no_program_runs_ahead_of_spark(self):
        self.assertIn("a program cannot be run", self.fails("", "--on-spark", "local", "-e", "SELECT 1; !touch early"))
        self.assertFalse((self.folder / "early").exists())

    def test_hive_and_strict(self):
        self.assertEqual(self.sql("SET hivelet.hive.version; SET hivelet.strict", "--hive", 2, "--strict"),
                         ["hivelet.hive.version=2", "hivelet.strict=true"])

    def test_restricted(self):
        (self.folder / "a.hql").write_text("SELECT 1;")
        self.assertEqual(self.sql("", "--restricted", "-i", "a.hql", "-f", "a.hql"), ["1", "1"])
        for statement in ("source a.hql", "!run a.hql", "!touch made", "dfs -put a.hql /a"):
            self.assertIn("restricted", self.fails(statement, "--restricted"))
        self.assertFalse((self.folder / "made").exists())

    def test_the_sample(self):
        query = "SELECT count(*), count(DISTINCT day) FROM orders o JOIN customers c ON customer_id = c.id"
        self.assertEqual(self.sql(query, "--sample"), ["300000\t30"])
        self.assertFalse(self.root.exists())

    def test_a_missing_script(self):
        self.assertIn("gone.hql", self.fails("", "-f", "gone.hql"))

    def test_every_flag_and_setting_is_documented(self):
        manual = (PROJECT / "docs/shell.md").read_text()
        man_page = (PROJECT / "packaging/hivelet.1").read_text().replace("\\-", "-")
        for flag in re.findall(r"--[\w-]+", self.hivelet("--help").stdout):
            self.assertIn(flag, manual)
            self.assertIn(flag, man_page)
        for line in self.sql("help settings")[::2]:
            self.assertIn(f"`{line.split('=')[0]}`", (PROJECT / "docs/settings.md").read_text())
        self.assertRegex(self.hivelet("--version").stdout, r"^hivelet \d")

    def test_the_manuals_links_lead_somewhere(self):
        pages = [PROJECT / "README.md", *PROJECT.glob("docs/*.md")]
        for page in pages:
            prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.S)
            for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
                target = page.parent / path if path else page
                self.assertTrue(target.exists(), f"{page.name}: {path}")
                if anchor:
                    headings = re.findall(r"^#+ (.*)", target.read_text().lower(), flags=re.M)
                    anchors = [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings]
                    self.assertIn(anchor, anchors, page.name)
        for page in pages[1:]:
            self.assertIn(f"(docs/{page.name})", pages[0].read_text())

    def test_bash_completion(self):
        script = f"source {PROJECT}/packaging/hivelet.bash; COMP_WORDS=(h --hi); COMP_CWORD=1; _hivelet {BINARY}; "
        offers = subprocess.check_output(["bash", "-c", script + 'echo "${COMPREPLY[@]}"'], text=True)
        self.assertEqual(sorted(offers.split()), ["--hive", "--hiveconf", "--hivevar"])


class Beeline(HiveletTest):
    def test_commands_end_with_their_line(self):
        (self.folder / "a.hql").write_text("CREATE TABLE t (a INT);")
        script = ("!connect jdbc:hive2://localhost:10000/default;auth=noSasl me secret\n!run a.hql\n"
                  "!set outputformat csv2\n!set showHeader true;\n!tables\n!columns t\nSELECT 'a;b' AS c;\n"
                  "!q\nSELECT x")
        self.assertEqual(self.sql(script), ["tab_name", "t", "col_name,data_type,comment", "a,int,", "c", "a;b"])
        self.assertIn("no connection is needed", self.hivelet("-e", "!connect jdbc:hive2://").stderr)

    def test_a_local_url(self):
        self.sql("CREATE DATABASE shop")
        url = '"jdbc:hive2://127.0.0.1:10000/shop;auth=none?a=1;b=2#c=3"'
        query = "SELECT current_database(), current_user(), ${hiveconf:b}, ${c}"
        self.assertEqual(self.sql("", "-u", url, "-n", "ann", "-p", "x", "-e", query, "-e", "SELECT 5"),
                         ["shop\tann\t2\t3", "5"])
        self.assertEqual(self.sql(f"!connect {url}\n{query}", "-n", "ann"), ["shop\tann\t2\t3"])

    def test_another_host_is_refused(self):
        # These are only ever compared as text: hivelet has no code that connects.
        for host in ("cluster.invalid:10000", "localhost.invalid", "localhost:1,b.invalid:1", "localhost:1@b.invalid"):
            done = self.hivelet("-u", f"jdbc:hive2://{host}/", "-e", "SELECT 1")
            self.assertEqual((done.returncode, done.stdout), (2, ""))
            self.assertIn("another host", done.stderr)
        done = self.hivelet("--force", stdin="!connect jdbc:hive2://cluster.invalid\nSELECT 1;")
        self.assertEqual((done.returncode, done.stdout), (1, ""))

    def test_a_link_named_beeline_prints_tables(self):
        (self.folder / "beeline").symlink_to(BINARY)
        shown = subprocess.check_output([self.folder / "beeline", "--silent=true", "-e", "SELECT 1 AS a"], env=self.env)
        self.assertEqual(shown, b"+---+\n| a |\n+---+\n| 1 |\n+---+\n")


class Formats(HiveletTest):
    def output(self, name, query, *flags):
        return self.hivelet(f"--outputformat={name}", *flags, "-e", query).stdout

    def test_table_aligns_wide_characters(self):
        self.assertEqual(self.output("table", AWKWARD).splitlines(), [
            "+----+------+-------------+---------+",
            "| id | word | odd         | nothing |",
            "+----+------+-------------+---------+",
            r'| 1  | 你好 | a,"b"\n\t^A | NULL    |',
            "+----+------+-------------+---------+"])

    def test_a_long_table_streams(self):
        lines = self.output("table", MANY_ROWS, "--showHeader=false").splitlines()
        self.assertEqual((len(lines), lines[1], lines[-2]), (200002, "| 0      |", "| 199999 |"))

    def test_vertical(self):
        self.assertEqual(self.output("vertical", "SELECT 1 AS a, '' AS long"), "a     1\nlong  \n\n")

    def test_csv_and_tsv_read_back(self):
        for name, delimiter in (("csv2", ","), ("tsv2", "\t")):
            self.assertEqual(list(csv.reader(io.StringIO(self.output(name, AWKWARD)), delimiter=delimiter)),
                             [["id", "word", "odd", "nothing"], ["1", "你好", 'a,"b"\n\t\001', "NULL"]])

    def test_json_reads_back(self):
        query = AWKWARD + ", map(1, array(1.5, NULL)) AS m, CAST('NaN' AS DOUBLE) AS d, true AS b"
        query += " FROM (VALUES (1), (2)) t"
        row = {"id": 1, "word": "你好", "odd": 'a,"b"\n\t\001', "nothing": None, "m": {"1": [1.5, None]}, "d": "NaN",
               "b": True}
        self.assertEqual(json.loads(self.output("json", query)), {"resultset": [row, row]})
        self.assertEqual(json.loads(self.output("json", "SELECT 1 WHERE false")), {"resultset": []})

    def test_only_plain_output_is_padded(self):
        self.sql("CREATE TABLE t (a INT)")
        self.assertEqual(self.output("csv2", "DESCRIBE t"), "col_name,data_type,comment\na,int,\n")
        self.assertEqual(json.loads(self.output("json", "DESCRIBE t"))["resultset"][0]["col_name"], "a")
