"""The hive> shell, driven through a pseudo-terminal. Tests wait for text to appear, never for time to pass."""
import fcntl
import os
import pty
import re
import select
import struct
import subprocess
import termios

from support import BINARY, PROJECT, HiveletTest

PATIENCE = 120
UP, CTRL_C, CTRL_D = "\x1b[A", "\x03", "\x04"
ESCAPES = re.compile(r"\x1b\[[0-9;?]*[a-zA-Z]|\r|\x07")


class Terminal:
    def __init__(self, test, *args, **env):
        self.keyboard, screen = pty.openpty()
        fcntl.ioctl(screen, termios.TIOCSWINSZ, struct.pack("HHHH", 24, 80, 0, 0))
        env = {**test.env, "TERM": "xterm", "NO_COLOR": "", "INPUTRC": os.devnull, **env}
        self.process = subprocess.Popen(
            [BINARY, *args], stdin=screen, stdout=screen, stderr=screen, cwd=test.folder, env=env,
            start_new_session=True, preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0))
        os.close(screen)
        test.addCleanup(self.close)
        self.unread, self.raw = b"", ""

    def close(self):
        self.process.kill()
        self.process.wait()
        os.close(self.keyboard)

    def wait_for(self, text):
        """Returns what was shown up to and including the text, without escape sequences."""
        while text.encode() not in self.unread:
            if not select.select([self.keyboard], [], [], PATIENCE)[0]:
                raise AssertionError(f"no {text!r} in {self.unread!r}")
            self.unread += os.read(self.keyboard, 65536)
        before, found, self.unread = self.unread.partition(text.encode())
        self.raw = (before + found).decode(errors="replace")
        return ESCAPES.sub("", self.raw)

    def type(self, keys, until):
        os.write(self.keyboard, keys.encode())
        return self.wait_for(until)

    def run(self, keys, until="Time taken"):
        """Presses Enter after the keys, and returns all that is shown until the next prompt."""
        shown, raw = self.type(keys + "\r", until), self.raw
        shown += self.wait_for("hive> ")
        self.raw = raw + self.raw
        return shown

    def leave(self, keys):
        os.write(self.keyboard, keys.encode())
        return self.process.wait(PATIENCE)


def pasted(text):
    return f"\x1b[200~{text}\x1b[201~"


class Shell(HiveletTest):
    def shell(self, *args, aligned=False, **env):
        terminal = Terminal(self, *args, *([] if aligned else ["--outputformat=plain"]), **env)
        terminal.wait_for("hive> ")
        return terminal

    def test_a_session(self):
        shell = self.shell()
        shell.type("SELECT 1 AS a,\r", "    > ")
        self.assertIn("OK\na\tb\n1\t2\nTime taken", shell.run("2 AS b;"))
        self.assertIn("did you mean SELECT?", shell.run("SELEC 1;", "FAILED"))
        self.assertIn("full-width semicolon", shell.run("SELECT 1；", "FAILED"))
        self.assertIn("CREATE TABLE", shell.run("help", "End each"))
        self.assertIn("lpad(", shell.run("help lpad", "Example"))
        shell.type("SET hive.cli.print.current.db=true;\r", "hive (default)> ")
        self.assertEqual(shell.leave("quit\r"), 0)

    def test_pasted_text_arrives_unchanged(self):
        shell = self.shell()
        self.assertIn("\n610962\n", shell.run(pasted("SELECT\n\thex('a\tb');")))
        self.assertIn("\n610962\n", shell.run("SELECT\thex('a\tb');"))

    def test_pasted_prompts_are_ignored(self):
        shell = self.shell()
        self.assertIn("\n42\n", shell.run(pasted("hive> SELECT 40\n    > + 2;")))
        self.assertIn("\n43\n", shell.run(pasted("SELECT 40\n    > + 3 FROM\n    > (SELECT 1) t;")))
        self.assertIn("\ntrue\n", shell.run(pasted("SELECT 2\n    > 1;")))
        self.assertIn("\n44\n", shell.run(pasted("0: jdbc:hive2://host:10000> SELECT 40\n. . . . . .> + 4;")))

    def test_the_readme_session_can_be_pasted_whole(self):
        session = (PROJECT / "README.md").read_text().split("```text\n")[1].split("```")[0]
        (self.folder / "docs").symlink_to(PROJECT / "docs")
        shell = self.shell()
        shell.type(pasted(session + "hive> SELECT 6 * 7;\nSELECT 'no prompt', 43;"), "'no prompt'")
        shown = shell.type("\r", "no prompt\t43")
        self.assertNotIn("FAILED", shown)
        self.assertRegex(shown, r"(?s)OK\nid\tname\tage\n3\tdog\t33\n7\talice\t77\n.*\n3,dog,33\n7,alice,77\n.*\n42\n")

    def test_no_statement_of_a_paste_is_lost_or_altered(self):
        session = """Let's begin:
hive> create table t (age int);
OK
Time taken: 0.1 seconds
insert into t values (60), (80);
OK
hive> show create table t;
CREATE TABLE `t`(
  `age` int)
Time taken: 0.1 seconds
select 'a', count(*) from t;
hive> select 'b', age from t where age
    > 70;
OK
b	80; it's a row
select 'c', age
from t where age
> 70;
hive> select 'd', age
    > from t where age
    > 70;
hive> select 'e', 2
> 1;
hive> select 'f', length('1
hive> 2')
OK
0: jdbc:hive2://host> select 'g', 1;
+----+
| g  |
1 row selected (0.1 seconds)
select concat('the', 'end');"""
        for keys in (pasted(session), session.replace("\n", "\r")):
            shell = self.shell("--temp")
            shown = shell.type(keys + "\r", "theend")
            self.assertNotIn("FAILED", shown)
            self.assertEqual(re.findall(r"^[a-g]\t\w+$", shown, re.M),
                             ["a\t2", "b\t80", "c\t80", "d\t80", "e\ttrue", "f\t9", "g\t1"])

    def test_results_are_aligned_and_fit_the_screen(self):
        shell = self.shell(aligned=True)
        self.assertIn("│  n │ s    │\n├────┼──────┤\n│  1 │ 你好 │\n│ 22 │ a    │\n",
                      shell.run("SELECT * FROM (VALUES (1, '你好'), (22, 'a')) t(n, s);"))
        for query, kept in (("1234567890123456789, repeat('好', 99), repeat('a', 99)", "│ 1234567890123456789 │ 好"),
                            (", ".join(str(10 ** 9 + i) for i in range(30)), "25 of 30 columns are hidden")):
            shown = shell.run(f"SELECT {query};")
            self.assertIn(kept, shown)
            widths = {len(line.replace("好", "##")) for line in shown.splitlines() if line[:1] in set("┌│├└")}
            self.assertTrue(len(widths) == 1 and 65 < min(widths) <= 80, shown)
        self.assertIn("\n" + "a" * 200 + "\n", shell.run("SELECT repeat('a', 200);"))
        self.assertIn("1\t2\n", Terminal(self, "-e", "SELECT 1, 2").wait_for("Time taken"))

    def test_any_language_can_be_typed_in_any_locale(self):
        for locale in ("", "C", "xx_XX.UTF-8"):
            shell = self.shell(LC_ALL=locale, LC_CTYPE="", LANG="")
            self.assertIn("\nE5A5BD\n", shell.run("SELECT hex('好');"))

    def test_an_open_quote_is_pointed_out(self):
        shell = self.shell()
        shell.type("SELECT length('a;\r", "a ' is still open")
        self.assertIn("\n4\n", shell.run("b');"))

    def test_a_stray_character_does_not_spoil_the_next_statement(self):
        shell = self.shell()
        self.assertIn("no-break space", shell.run(pasted("SELECT 1;\u00a0"), "FAILED"))
        self.assertIn("\n5\n", shell.run(pasted("SET hivevar:verb=SELECT;\n${verb}\n5;")))

    def test_completion(self):
        self.sql("CREATE DATABASE shop; CREATE TABLE shop.orders (total INT);"
                 "CREATE TABLE visitors (birthday DATE, tally INT, deli INT) PARTITIONED BY (dt STRING);"
                 "ALTER TABLE visitors ADD PARTITION (dt='reading')")
        (self.folder / "readers.txt").touch()
        shell = self.shell()
        for typed, rest in (("sel", "ect "), ("CREATE TABLE t (a INT) CLUSTERE", "D "), ("select * from vis", "itors "),
                            ("select 1; select birt", "hday "), ("select regexp_rep", "lace("), ("use sh", "op "),
                            ("desc sho", "p."), ("desc shop.o", "rders "), ("from shop.orders o select o.to", "tal "),
                            ("set hivelet.thr", "eads "), ("load data local inpath 'rea", "ders.txt"),
                            ("dfs -ls /user/hive/warehouse/v", "isitors/"), ("show ta", "ble"),
                            ("help tab", "lesample "), ("select 1 from shop.orders, v", "isitors "),
                            ("from visitors v, shop.orders o select o.t", "otal "),
                            ("create table t (a int) row format del", "imited "), ("create table t (a big", "int "),
                            ("create table t (a int) stored as pa", "rquet "), ("!describe v", "isitors "),
                            ("select * from visitors where dt='rea", "ding"),
                            ("from visitors select 1 where dt in ('a', 'rea", "ding")):
            shell.type(typed, typed[-5:])
            shell.type("\t", rest)
            shell.type(CTRL_C, "hive> ")

    def test_history_keeps_whole_statements_at_once(self):
        first = self.shell()
        first.type("SELECT 20 +\r", "    > ")
        first.run("22;")
        first.run("!connect jdbc:hive2:// ann secret", "no connection")
        second = self.shell()
        self.assertIn("\n42\n", second.run(UP))
        history = self.folder / ".hivelet_history"
        self.assertEqual((history.read_text().count("SELECT"), history.stat().st_mode & 0o777), (1, 0o600))
        self.assertEqual(second.leave(CTRL_D), 0)

    def test_ctrl_c_clears_the_statement(self):
        shell = self.shell()
        shell.type("SELECT 'open\r", "    > ")
        shell.type(CTRL_C, "hive> ")
        self.assertIn("\n1\n", shell.run("SELECT 1;"))

    def test_progress_then_ctrl_c_changes_nothing(self):
        self.sql("CREATE TABLE n AS SELECT posexplode(split(space(199999), ' ')) AS (a, s)")
        self.sql("CREATE TABLE t AS SELECT 7L")
        shell = self.shell()
        shell.type(pasted("INSERT OVERWRITE TABLE t SELECT count(*) FROM n x JOIN n y ON md5(x.a || y.a) = '';\n"
                          "DROP TABLE t;") + "\r", "% of ")
        self.assertIn("FAILED", shell.type(CTRL_C, "hive> "))
        self.assertIn("\n7\n", shell.run("SELECT * FROM t;"))

    def test_only_long_results_are_paged(self):
        shell = self.shell(PAGER="sed s/^/paged:/")
        self.assertNotIn("paged:", shell.run("SELECT 1;"))
        query = "SELECT posexplode(split(space(99), ' '));"
        self.assertIn("paged:99", shell.run(query))
        self.assertIn("\n99\t", self.shell(PAGER="hivelet-no-such-pager").run(query))

    def test_a_result_too_long_to_hold_flows_to_the_pager(self):
        self.sql("CREATE TABLE n AS SELECT posexplode(split(space(199999), ' ')) AS (a, s)")
        shell = self.shell(PAGER="wc -c")
        self.assertIn("\n40200002\n", shell.run("SELECT repeat('x', 200) AS x FROM n;"))
        shell = self.shell(PAGER="head -n 2")
        shown = shell.run("SELECT concat('row', 's') FROM n x, n y;", "pager was closed")
        self.assertEqual((shown.count("\nrows\n"), shown.count("FAILED")), (1, 0))
        self.assertIn("\n7\n", shell.run("SELECT 7;"))
        for shell in (self.shell(PAGER="hivelet-no-such-pager"), self.shell("--restricted", PAGER="wc -c")):
            shell.type("SELECT concat('row', 's') FROM n x, n y;\r", "rows\r\nrows")
            shell.type(CTRL_C, "FAILED")

    def test_a_semicolon_ends_a_statement_only_outside_quotes(self):
        shell = self.shell()
        lines = ["SELECT concat('a;',", "'b', -- ;", "'c", ";', /* ;", "*/ 'd'); SELECT", "2; SET", "x=a--b; SET x;"]
        shown = shell.type("\r".join(lines) + "\r", "x=a--b\r\n")
        self.assertRegex(shown, r"(?s)\na;bc\n;d\n.*\n2\n")

    def test_control_characters_are_spelt_out(self):
        self.assertIn("\n^[[2J^A\\u009b\n", self.shell().run(r"SELECT '\033[2J\001\u009b';"))

    def test_colour_obeys_no_color(self):
        for no_color in ("", "1"):
            shell = self.shell(NO_COLOR=no_color)
            shell.run("SELEC;", "FAILED")
            self.assertEqual("\x1b[1;31m" in shell.raw, not no_color)

    def test_students_get_notices_that_scripts_do_not(self):
        self.sql("CREATE TABLE t (a INT) CLUSTERED BY (a) INTO 4 BUCKETS; INSERT INTO t VALUES (1)")
        query = "SELECT * FROM t TABLESAMPLE (BUCKET 1 OUT OF 3);"
        self.assertIn("NOTICE", self.shell().run(query))
        self.assertNotIn("NOTICE", self.hivelet("-e", query).stderr)
