"""hivelet --grade."""
import csv
import io

from support import PROJECT, HiveletTest

HOMEWORK = PROJECT / "docs/examples/homework"
SHEET = """CREATE TABLE n AS SELECT posexplode(split(space(9999), ' ')) AS (a, s);
SET hivevar:least=9998;
-- Question 1
SELECT a FROM n WHERE a >= ${least};
-- Question 2 (3 marks)
SELECT a, a / 3 FROM n ORDER BY a DESC LIMIT 2;
"""
SECOND = "-- Q2\nSELECT a, a * (1 / 3) FROM n ORDER BY 1 DESC LIMIT 2;\n"


class Grade(HiveletTest):
    def grade(self, submissions, sheet=SHEET):
        """The marks and the feedback, by name."""
        (self.folder / "sheet.hql").write_text(sheet)
        for name, text in submissions.items():
            if text is not None:
                (self.folder / name).write_bytes(text.encode() if isinstance(text, str) else text)
        done = self.hivelet("--grade", "sheet.hql", "--", *submissions)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        return {row["submission"]: (int(row["total"]), row["feedback"])
                for row in csv.DictReader(io.StringIO(done.stdout))}

    def test_the_manuals_example(self):
        shown = self.hivelet("--grade", HOMEWORK / "sheet.hql", HOMEWORK / "class").stdout.replace(f"{HOMEWORK}/", "")
        self.assertIn('"class/ann.hql",1,2,2,5,""', shown)
        self.assertIn(shown, (PROJECT / "docs/teaching.md").read_text())
        self.assertFalse(self.root.exists())

    def test_feedback(self):
        cases = {"SELECT a FROM n WHERE a > 9998": "1 row(s) instead of 2; (9998) is missing",
                 "SELECT a FROM n WHERE a > 9996": "3 row(s) instead of 2; (9997) is not expected",
                 "SELECT a, s FROM n WHERE a > 9997": "2 column(s) instead of 1",
                 "SELECT a + 0.5 FROM n WHERE a > 9997": "gives (9998.5) where (9998) is expected",
                 "\nSELEC a": "line 3:1: syntax error", "SET a=1": "no statement gives a result", "": "no answer"}
        marks = self.grade({f"{i}.hql": f"-- Q1\n{answer}\n{SECOND}" for i, answer in enumerate(cases)})
        for (total, feedback), expected in zip(marks.values(), cases.values()):
            self.assertEqual(total, 3)
            self.assertIn("Q1: " + expected, feedback)

    def test_order_counts_only_where_the_solution_has_one(self):
        right = "-- Q1\nSELECT ${least} + 1.0 UNION ALL SELECT ${least};\n"
        marks = self.grade({"a": right + "-- Q2\nSELECT a, a / 3 FROM n WHERE a > 9997 ORDER BY a"})
        self.assertEqual(marks["a"], (1, "Q2: the right rows in the wrong order: row 1 should be (9999, 3333.0)"))

    def test_a_floating_sum_may_differ_in_its_last_digits(self):
        sheet = "-- Q1\nSELECT 9856871.40, 9007199254740993;"
        answers = {"near": "9856871.400008D, 9007199254740993", "cent": "9856871.41, 9007199254740993",
                   "whole": "9856871.4, 9007199254740992"}
        marks = self.grade({name: "-- Q1\nSELECT " + row for name, row in answers.items()}, sheet)
        self.assertEqual([total for total, _ in marks.values()], [1, 0, 0])

    def test_the_flags_prepare_every_session(self):
        (self.folder / "init.hql").write_text("CREATE DATABASE d; CREATE TABLE d.t AS SELECT 1; SET hivevar:n=2;")
        for name in ("sheet.hql", "ann.hql"):
            (self.folder / name).write_text("-- Q1\nSELECT ${n} FROM t;")
        done = self.hivelet("-i", "init.hql", "--database", "d", "--grade", "sheet.hql", "ann.hql")
        self.assertIn('"ann.hql",1,1,""', done.stdout, done.stderr)

    def test_headings_and_encodings(self):
        text = "/* Question 02. é */\r\n" + SECOND[6:].replace("\n", "\r\n") + "--q1)\r\nSELECT 9998 UNION SELECT 9999"
        marks = self.grade({name: text.encode(name) for name in ("utf-8-sig", "utf-16", "cp1252")})
        self.assertEqual(list(marks.values()), [(4, "")] * 3)

    def test_a_bad_answer_costs_only_its_own_marks(self):
        (self.folder / "secret").write_text("9998\n9999\n")
        cases = {"SET hive.query.timeout.seconds=0; SELECT count(*) FROM n x, n y, n z WHERE x.a + y.a < z.a * 0.7 "
                 "AND md5(x.a || y.a || z.a) = ''": "took more than",
                 "SELECT * FROM n x, n y": "far larger than expected", "source sheet.hql": "restricted",
                 "!cat secret": "restricted", "SELECT '${env:HOME}'": "",
                 "CREATE TABLE t (a INT); LOAD DATA LOCAL INPATH 'secret' INTO TABLE t; SELECT * FROM t": "restricted",
                 "CREATE TABLE t AS SELECT space(100000) FROM n x, n y": ""}
        marks = self.grade({f"{i}.hql": f"-- Q1\n{answer};\n{SECOND}" for i, answer in enumerate(cases)})
        for (total, feedback), expected in zip(marks.values(), cases.values()):
            self.assertEqual(total, 3, feedback)
            self.assertIn(expected, feedback)
            self.assertNotIn(str(self.folder) + ")", feedback)

    def test_submissions_do_not_meet(self):
        marks = self.grade({"a": "-- Q1\nDROP TABLE n;", "b": SECOND, "c": "DROP TABLE n;\n" + SECOND})
        self.assertEqual([total for total, _ in marks.values()], [0, 3, 3])

    def test_what_is_no_submission(self):
        (self.folder / "link").symlink_to("sheet.hql")
        marks = self.grade({"link": None, "empty": "", "binary": bytes(range(256)), "large": SECOND + " " * 2 ** 20})
        for name, cause in (("link", "not an ordinary"), ("empty", "no line such"), ("binary", "no line such"),
                            ("large", "larger than 1 MiB")):
            self.assertEqual(marks[name][0], 0)
            self.assertIn(cause, marks[name][1])

    def test_a_folder_names_what_it_passes_over_and_follows_no_link(self):
        (self.folder / "sheet.hql").write_text(SHEET)
        (self.folder / "class/cy").mkdir(parents=True)
        (self.folder / "class/cy/up").symlink_to(self.folder)
        for name in ("ann.sql", "bob.txt"):
            (self.folder / "class" / name).write_text(SECOND)
        done = self.hivelet("--grade", "sheet.hql", "class")
        self.assertEqual(done.stdout.splitlines()[1:], ['"class/ann.sql",0,3,3,"Q1: no answer"'])
        self.assertRegex(done.stderr, "class/bob.txt is not graded.*\n.*class/cy/up is not graded")

    def test_a_remark_about_a_question_is_no_heading(self):
        first = "-- Q1: the last two\nSELECT a FROM n WHERE a > 9997;\n"
        second = SECOND.replace("Q2", "Q2 Thirds").replace(" FROM", "\n-- Q1 was similar\nFROM")
        self.assertEqual(self.grade({"a": first + second, "b": second + first}), {"a": (4, ""), "b": (4, "")})

    def test_text_stays_text_in_a_spreadsheet(self):
        marks = self.grade({"=1+1": "-- Q1\nSELECT '\",=2\\n=3\\033'", "-2": SECOND})
        self.assertEqual(list(marks), ["'=1+1", "'-2"])
        self.assertEqual([line[:3] for line in marks["'=1+1"][1].splitlines()], ["Q1:", "Q2:"])
        self.assertNotIn("\033", marks["'=1+1"][1])

    def test_a_faulty_sheet_gives_no_marks(self):
        (self.folder / "a").write_text(SECOND)
        for sheet, cause in (("SELECT 1;", "has no questions"), ("-- Q1\nSELECT x;", "solution of question 1"),
                             ("-- Q1\nSELECT 1;\n-- Q1\nSELECT 2;", "comes twice"), ("oops;\n-- Q1\n", "sheet.hql:1:1"),
                             ("-- Q1\nCREATE TABLE t (a INT);", "no statement gives a result")):
            (self.folder / "sheet.hql").write_text(sheet)
            self.assertIn(cause, self.fails("", "--grade", "sheet.hql", "a"))
