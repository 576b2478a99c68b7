"""EXPLAIN ANALYZE counts what really happened. Its times vary, so it cannot be pinned in a .hql file."""
import re
import unittest

from support import HiveletTest

# Each int is 8 bytes in memory. The files hold 100 and 10 numbers, each with a line end.
SETUP = """
CREATE TABLE big (k int) CLUSTERED BY (k) INTO 2 BUCKETS;
CREATE TABLE small (k int) CLUSTERED BY (k) INTO 2 BUCKETS;
INSERT INTO big SELECT n FROM (SELECT posexplode(split(space(99), ' ')) AS (n, blank)) t;
INSERT INTO small SELECT k FROM big WHERE k < 10;
"""
JOIN = "SELECT big.k FROM big JOIN small ON big.k = small.k"
NO_BUCKETS = "SET hive.optimize.bucketmapjoin=false;"


class ExplainAnalyze(HiveletTest):
    def setUp(self):
        super().setUp()
        self.sql(SETUP)

    def analyze(self, query, settings=""):
        lines = self.sql(f"{settings} EXPLAIN ANALYZE {query};")
        self.assertLessEqual(max(map(len, lines)), 80)
        return [re.sub(r" in [\d.]+ ms$", "", line.lstrip(" │├└─")) for line in lines]

    def test_a_lookup_reads_one_bucket(self):
        size = (self.warehouse / "big/000001_0").stat().st_size
        self.assertIn(f"read 50 rows ({size} B), gave 1 row (8 B)", self.analyze("SELECT k FROM big WHERE k = 7"))

    def test_a_bucket_join_only_fetches_the_smaller_side(self):
        lines = self.analyze(JOIN)
        self.assertIn("no shuffle: each mapper fetches its bucket of the smaller side", " ".join(lines))
        self.assertIn("read 100 rows (290 B), gave 100 rows (800 B)", lines)
        self.assertEqual(lines[-1], "On a cluster: nothing shuffled, nothing broadcast, 10 rows (80 B) fetched")

    def test_a_map_join_copies_the_small_table(self):
        self.assertEqual(self.analyze(JOIN, NO_BUCKETS)[-1], "On a cluster: nothing shuffled, 10 rows (80 B) broadcast")

    def test_a_shuffle_join_moves_both_tables(self):
        self.assertEqual(self.analyze(JOIN, NO_BUCKETS + "SET hive.auto.convert.join=false;")[-1],
                         "On a cluster: 110 rows (880 B) shuffled, nothing broadcast")

    def test_groups_and_sorts_shuffle(self):
        self.assertIn("a cluster shuffles at least 3 rows (24 B)", self.analyze("SELECT DISTINCT k % 3 FROM big"))
        self.assertIn("a cluster shuffles 100 rows (800 B)", self.analyze("SELECT k FROM big ORDER BY k"))

    def test_spilling_is_counted(self):
        lines = self.analyze("SELECT k FROM big ORDER BY k", "SET hivelet.memory.limit=1;")
        self.assertTrue(any(line.startswith("spilled ") for line in lines), lines)

    def test_an_insert_writes_nothing(self):
        lines = self.analyze("INSERT OVERWRITE TABLE small SELECT k FROM big")
        self.assertIn("a cluster shuffles 100 rows (800 B)", lines)
        self.assertEqual(self.sql("SELECT count(*) FROM small;"), ["10"])


if __name__ == "__main__":
    unittest.main()
