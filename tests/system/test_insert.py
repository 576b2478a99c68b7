"""What INSERT leaves on disk, at sizes that take several threads and flush groups."""
import gzip
import resource

from support import SANITIZED, HiveletTest

ROWS = 60000
BUSY = ("--hiveconf", "hivelet.threads=4", "--hiveconf", "hivelet.split.size=20000",
        "--hiveconf", "hivelet.memory.limit=6m")


def scattered(number):
    return number * 7919 % 10007


class Insert(HiveletTest):
    def setUp(self):
        super().setUp()
        (self.folder / "rows").write_text("".join(f"{n}\1{scattered(n)}\n" for n in range(ROWS)))
        self.sql("CREATE TABLE source (n int, k int); LOAD DATA LOCAL INPATH 'rows' INTO TABLE source;")

    def test_files_keep_row_order_on_many_threads(self):
        self.sql("""CREATE TABLE t (n int, k int) PARTITIONED BY (p int) CLUSTERED BY (k) INTO 3 BUCKETS;
                    INSERT INTO t SELECT n, k, n % 2 FROM source;""", *BUSY)
        for p in range(2):
            for bucket in range(3):
                expected = [f"{n}\1{scattered(n)}" for n in range(p, ROWS, 2) if scattered(n) % 3 == bucket]
                self.assertEqual((self.warehouse / f"t/p={p}/00000{bucket}_0").read_text().splitlines(), expected)

    def test_compressed_text_is_one_valid_file_in_order(self):
        self.sql("""SET hive.exec.compress.output=true;
                    SET mapreduce.output.fileoutputformat.compress.codec=org.apache.hadoop.io.compress.GzipCodec;
                    CREATE TABLE t AS SELECT * FROM source;""", *BUSY)
        self.assertEqual(gzip.decompress((self.warehouse / "t/000000_0.gz").read_bytes()),
                         (self.folder / "rows").read_bytes())

    def test_blocks_keep_row_order_and_are_skipped_rightly(self):
        for name in ("orc", "parquet"):
            with self.subTest(name):
                self.sql(f"CREATE TABLE {name}_t STORED AS {name} AS SELECT * FROM source;", *BUSY)
                self.assertEqual(self.sql(f"SELECT n FROM {name}_t;", *BUSY), [str(n) for n in range(ROWS)])
                self.assertEqual(self.sql(f"SELECT count(*) FROM {name}_t WHERE n BETWEEN 19990 AND 40009;"), ["20020"])

    def test_sorted_buckets_put_nulls_first_when_rising_and_last_when_falling(self):
        self.sql("""CREATE TABLE t (a int, b int, c int) CLUSTERED BY (c) SORTED BY (a, b DESC) INTO 2 BUCKETS;
                    INSERT INTO t VALUES (2, 1, 0), (1, NULL, 0), (NULL, 0, 0), (1, 1, 0), (1, 2, 0);""")
        self.assertEqual((self.warehouse / "t/000000_0").read_text().replace("\1", " ").splitlines(),
                         ["\\N 0 0", "1 2 0", "1 1 0", "1 \\N 0", "2 1 0"])
        self.assertEqual((self.warehouse / "t/000001_0").read_bytes(), b"")

    def test_many_files_need_few_descriptors(self):
        done = self.hivelet("-S", "-e", """
            CREATE TABLE t (n int) PARTITIONED BY (p int) CLUSTERED BY (n) INTO 8 BUCKETS;
            INSERT INTO t SELECT n, k % 1000 FROM source;""",
                            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256)))
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertEqual(len(list(self.warehouse.glob("t/p=*/00000?_0"))), 8000)
        self.assertEqual(self.sql("SELECT count(*) FROM t WHERE p = n * 7919 % 10007 % 1000;"), [str(ROWS)])

    def test_memory_stays_bounded(self):
        if SANITIZED:
            self.skipTest("a sanitizer's own memory would be counted")
        for name in ("textfile", "orc", "parquet"):
            # The shell command prints the peak of its parent, after an insert of 240 MB.
            (self.folder / "peak").write_text("grep VmHWM /proc/$PPID/status")
            lines = self.sql(f"""
                SET hivelet.memory.limit=64m; SET hivelet.threads=2;
                CREATE TABLE {name}_t (n int, s string) CLUSTERED BY (n) INTO 16 BUCKETS STORED AS {name};
                INSERT INTO {name}_t SELECT n, concat(n, space(4000)) FROM source;
                !sh peak;""")
            self.assertLess(int(lines[0].split()[1]), 100 * 1024, name)

    def test_many_partitions_in_little_memory_get_the_usual_files(self):
        (self.folder / "peak").write_text("grep VmHWM /proc/$PPID/status")
        rows = """SELECT n, e.i, concat('row ', n, space(100)), k % 700
                  FROM source LATERAL VIEW explode(array(0, 1, 2, 3)) e AS i"""
        for name in ("textfile", "orc", "parquet"):
            with self.subTest(name):
                sizes = []
                for limit in ("8m", "1g"):
                    table = f"{name}_{limit}"
                    lines = self.sql(f"""
                        SET hivelet.memory.limit={limit}; SET hivelet.threads=3; SET hivelet.split.size=50k;
                        CREATE TABLE {table} (n int, i int, s string) PARTITIONED BY (p int) STORED AS {name};
                        !sh peak;
                        INSERT INTO {table} {rows};
                        !sh peak;""")
                    if limit == "8m" and not SANITIZED:
                        before, after = (int(line.split()[1]) for line in lines)
                        self.assertLess(after - before, 28 * 1024)  # kilobytes; the rows take 30 MB
                    sizes.append(sum(path.stat().st_size for path in self.warehouse.glob(f"{table}/*/*")))
                self.assertEqual(sizes[0], sizes[1])
                self.assertEqual(self.sql(f"SELECT * FROM {name}_8m"), self.sql(f"SELECT * FROM {name}_1g"))

    def test_a_damaged_file_is_an_error_that_names_it(self):
        for name in ("orc", "parquet"):
            with self.subTest(name):
                self.sql(f"CREATE TABLE {name}_t STORED AS {name} AS SELECT * FROM source;")
                path = self.warehouse / f"{name}_t/000000_0"
                whole = path.read_bytes()
                for damaged in (whole[:len(whole) // 2], whole[:-1], whole[:4] + bytes(4000) + whole[4004:]):
                    path.write_bytes(damaged)
                    self.assertIn(str(path), self.fails(f"SELECT sum(n), sum(k) FROM {name}_t;"))
