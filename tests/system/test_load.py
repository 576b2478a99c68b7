"""LOAD DATA of the files that spreadsheets and other programs export."""
import csv
import io
import unittest

from support import HiveletTest

COLUMNS = "CREATE TABLE t (id int, name string, age int) "
COMMAS = COLUMNS + "ROW FORMAT DELIMITED FIELDS TERMINATED BY ','"
CSV = COLUMNS + "ROW FORMAT SERDE 'com.bizo.hive.serde.csv.CSVSerde'"
ROWS = ["1\tada\t10", "2\tbo\t20"]
EXPORTS = {
    "title": "Class list,,\nspring term\n\nid,name,age\n1,ada,10\n2,bo,20\n",
    "sep line": "sep=;\r\nid;name;age\r\n1;ada;10\r\n2;bo;20\r\n",
    "empty rows": ",,\n,,\nid,name,age\n1,ada,10\n\n2,bo,20\n,,\n,,\n",
    "order": "Age\tName\tID\n10\tada\t1\n20\tbo\t2",
    "quotes": '"id","name","age"\n"1","ada","10"\n"2","bo","20"\n"","",""\n',
    "some quotes": 'id,name,age\n1,ada,10\n2,"bo",20\n',
    "single quotes": "'id'|'name'|'age'\n1|'ada'|10\n2|'bo'|20\n",
    "spaces": "id, name, age\n1, ada, 10\n2, \"bo\", 20\n",
    "index column": ",id,name,age\n0,1,ada,10\n1,2,bo,20\n",
}


class Exports(HiveletTest):
    def load(self, text, table=COMMAS, then="SELECT * FROM t;"):
        (self.folder / "rows.csv").write_bytes(text.encode())
        load = "LOAD DATA LOCAL INPATH 'rows.csv' INTO TABLE t;"
        return self.hivelet("-S", stdin=f"DROP TABLE t; {table}; {load} {then}")

    def test_a_header_tells_the_layout(self):
        tables = (COMMAS, CSV, COLUMNS, COLUMNS + "STORED AS ORC", COLUMNS + "STORED AS JSONFILE",
                  COLUMNS + "CLUSTERED BY (id) INTO 1 BUCKETS")
        for table in tables:
            for name, text in EXPORTS.items():
                with self.subTest(name, table=table):
                    done = self.load(text, table)
                    self.assertEqual(done.stdout.splitlines(), ROWS, done.stderr)
                    self.assertIn("rows.csv", done.stderr)

    def test_a_skipped_header_tells_it_too(self):
        done = self.load(EXPORTS["order"], COMMAS + " TBLPROPERTIES ('skip.header.line.count'='1')")
        self.assertEqual(done.stdout.splitlines(), ROWS, done.stderr)

    def test_a_blank_footer_is_still_the_footer(self):
        done = self.load(EXPORTS["order"] + "\n\n", COMMAS + " TBLPROPERTIES ('skip.footer.line.count'='1')")
        self.assertEqual(done.stdout.splitlines(), ROWS, done.stderr)

    def test_any_value_survives_in_a_table_that_can_hold_it(self):
        names = ['a,b', 'say "hi"', 'two\nlines', 'C:\\tmp\\', '"', '\\"', 'x\\";y', "é中", ' edge '] * 6000
        text = io.StringIO()
        csv.writer(text, delimiter=";").writerows([("id", "name", "age")] + [(1, name, 2) for name in names])
        done = self.load(text.getvalue(), COMMAS + " ESCAPED BY '\\\\'", "SELECT hex(name) FROM t;")
        self.assertEqual(done.stdout.split(), [name.encode().hex().upper() for name in names], done.stderr)
        self.assertIn("holds the table's delimiter", self.load(text.getvalue()).stderr)

    def test_rows_above_a_line_of_names_are_no_title(self):
        done = self.load("1,ada,10\nid,name,age\n2,bo,20\n")
        self.assertEqual(done.stdout.splitlines(), [ROWS[0], "NULL\tname\tNULL", ROWS[1]])

    def test_empty_fields_between_rows_are_a_row(self):
        done = self.load("1,ada,10\n,,\n2,bo,20\n,,\n")
        self.assertEqual(done.stdout.splitlines(), [ROWS[0], "NULL\t\tNULL", ROWS[1]])
        self.assertIn("1 line(s) have only empty fields", done.stderr)

    def test_problems_keep_their_line_numbers(self):
        start = 'Title\n\nid;name;age\n1;ada;10\n\n'
        self.assertIn("see line 6 of", self.load(start + "x;bo;20\n").stderr)
        self.assertIn("The first is line 6", self.load(start + "2;b;o;20\n").stderr)
        self.assertIn("line 6 has '2,5' in the numeric column age", self.load(start + "2;bo;2,5\n").stderr)

    def test_a_file_is_not_moved_if_columns_are_left_behind(self):
        (self.folder / "rows.csv").write_text(EXPORTS["index column"])
        lines = self.sql(f"{COMMAS}; dfs -put rows.csv /rows.csv; LOAD DATA INPATH '/rows.csv' INTO TABLE t;"
                         "dfs -cat /rows.csv;")
        self.assertEqual(lines, EXPORTS["index column"].splitlines())

    def test_strict_mode_refuses_what_hive_would_load_otherwise(self):
        for name in ("title", "empty rows"):
            self.assertEqual(self.load(EXPORTS[name], "SET hivelet.strict=true;" + COMMAS).returncode, 1)

    def test_skipping_a_header_afterwards_hides_only_a_header(self):
        skip = "ALTER TABLE t SET TBLPROPERTIES ('skip.header.line.count'='1'); SELECT * FROM t;"
        for first in ("id,name,age\r\n", "Key,Person,Years\r\n", ""):
            with self.subTest(first):
                self.assertEqual(self.load(first + "1,ada,10\r\n2,bo,20\r\n", then=skip).stdout.splitlines(), ROWS)

    def test_a_large_file_is_copied_whole_and_tidied_even_at_its_end(self):
        rows = "".join(f"{i},{'n' * 100},1\n" for i in range(90000))
        for text in (rows, rows + "\n", rows + ",,\n", rows[:-1] + "\r\n"):
            with self.subTest(text[-4:]):
                self.assertEqual(self.load(text, then="").returncode, 0)
                self.assertTrue((self.warehouse / "t/rows.csv").read_bytes() == rows.encode())

    def test_a_file_that_is_not_of_the_named_format_is_not_copied_as_the_tables_own(self):
        (self.folder / "rows.csv").write_text(EXPORTS["some quotes"])
        self.assertEqual(self.sql(f"""{COMMAS}; LOAD DATA LOCAL INPATH 'rows.csv' INTO TABLE t
                                      INPUTFORMAT 'org.apache.hadoop.mapred.TextInputFormat'
                                      SERDE 'org.apache.hive.hcatalog.data.JsonSerDe'; SELECT * FROM t;"""), ROWS)

    def test_a_delimiter_of_two_characters(self):
        done = self.load("1::ada::10\n", COMMAS.replace("','", "'::'"))
        self.assertIn("MultiDelimitSerDe' WITH SERDEPROPERTIES ('field.delim'='::')", done.stderr)
        self.assertEqual(done.returncode, 1)


if __name__ == "__main__":
    unittest.main()
