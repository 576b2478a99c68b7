"""--serve, driven through its protocol with no driver."""
import os
import resource
import signal
import socket
import struct
import time
import unittest
from pathlib import Path

from hive_client import (CANCELED, ERROR, FETCH_FIRST, FETCH_PRIOR, FINISHED, RUNNING, TIMEDOUT, Map, Refused,
                         ServerTest, call_bytes, sasl_bytes)
from support import SANITIZED

NUMBERS = "CREATE TABLE n AS SELECT posexplode(split(space(199999), ' ')) AS (a, s)"
ENDLESS = "SELECT count(*) FROM n x JOIN n y ON md5(x.a || y.a) = ''"


class Statements(ServerTest):
    def setUp(self):
        super().setUp()
        self.serve("--hivevar", "greeting=hello")
        self.hive = self.connect()

    def test_values_arrive_typed_with_or_without_sasl(self):
        select = """SELECT true, -1Y, -2S, -3, -4L, cast(1.1 AS float), 2.5D, cast(1.5 AS decimal(5,2)), 'é',
                        cast('ab' AS char(3)), unhex('ff00'), date '2024-02-29', timestamp '2024-02-29 01:02:03.5',
                        map('k', array(1, NULL)), NULL"""
        row = (True, -1, -2, -3, -4, 1.1, 2.5, "1.50", "é", "ab ", b"\xff\0", "2024-02-29", "2024-02-29 01:02:03.5",
               '{"k":[1,null]}', None)
        self.hive.sql(f"CREATE VIEW v AS {select[:-len(', NULL')]}")
        for hive in (self.hive, self.connect(sasl=False)):
            operation = hive.start(select + ";")
            types = [entry for _, entry in hive.columns(operation)]
            self.assertEqual([entry[1] for entry in types], [0, 1, 2, 3, 4, 5, 6, 15, 7, 19, 9, 17, 8, 11, 16])
            self.assertEqual(types[7][2][1], {b"precision": {1: 5}, b"scale": {1: 2}})
            self.assertEqual(hive.rows_of(operation), [row])
            self.assertEqual(hive.sql("SELECT v.* FROM (SELECT 1) one LEFT JOIN v ON false"), [(None,) * 14])

    def test_text_that_is_not_utf8_is_repaired(self):
        (self.folder / "bad.txt").write_bytes(b"a\xffb\n")
        self.hive.sql("CREATE TABLE t (s string)")
        self.hive.sql("LOAD DATA LOCAL INPATH 'bad.txt' INTO TABLE t", overlay={"hivelet.load.check": "false"})
        self.assertEqual(self.hive.sql("SELECT * FROM t"), [("a\ufffdb",)])

    def test_pages_keep_their_order_and_can_be_read_again(self):
        self.hive.sql(NUMBERS)
        operation = self.hive.start("SELECT a, if(a % 3 = 0, NULL, concat(a)) FROM n",
                                    overlay={"hivelet.split.size": "16k"})
        expected = [(a, str(a) if a % 3 else None) for a in range(200000)]
        self.assertEqual(self.hive.fetch(operation, 3) + self.hive.fetch(operation, 2001), expected[:2004])
        self.assertEqual(self.hive.sql("SELECT 'meanwhile'"), [("meanwhile",)])
        self.assertRaisesRegex(Refused, "forwards", self.hive.fetch, operation, 1, FETCH_PRIOR)
        self.assertEqual(self.hive.fetch(operation, 5, FETCH_FIRST) + self.hive.rows_of(operation), expected)
        self.assertRaisesRegex(Refused, "Invalid OperationHandle", self.hive.fetch, operation)

    def test_commands_that_print_give_rows(self):
        operation = self.hive.start("-- why\nSET greeting")
        self.assertEqual((operation[3], self.hive.columns(operation)[0][0]), (True, "set"))
        self.assertEqual(self.hive.rows_of(operation), [("greeting=hello",)])
        self.assertFalse(self.hive.start("CREATE TABLE t (a int) CLUSTERED BY (a) INTO 2 BUCKETS")[3])
        self.hive.sql("INSERT INTO t VALUES (1), (3)")
        self.assertEqual(self.hive.sql("dfs -cat /user/hive/warehouse/t/000001_0"), [("1",), ("3",)])
        self.assertEqual(self.hive.sql("DESCRIBE t"), [("a", "int", "")])
        for statement, word in (("EXPLAIN SELECT * FROM t", "Scan"), ("SHOW BUCKETS t", "000001_0")):
            self.assertIn(word, str(self.hive.sql(statement)))

    def test_errors_have_a_state_and_our_message(self):
        for statement, state, words in (("\nSELECT * FROM nope", "42S02", "line 2:15: table nope not found"),
                                        ("SELEC 1", "42000", "SELEC"), ("SELECT 1; SELECT 2", "42000", "one statement"),
                                        ("-- nothing", "42000", "no statement"), ("SELECT 1 DIV 0", "22000", "zero")):
            with self.assertRaisesRegex(Refused, words) as caught:
                self.hive.sql(statement)
            self.assertEqual(caught.exception.state, state)
            status = self.hive.finish(self.hive.start(statement, wait=False))
            self.assertEqual((status[2], status[3].decode()), (ERROR, state))
        self.assertRaisesRegex(Refused, "UploadData is not supported", self.hive.call, "UploadData", {})
        self.assertRaisesRegex(Refused, "Kerberos", self.hive.call, "GetDelegationToken", {1: self.hive.session})

    def test_a_failure_late_in_a_large_result_is_not_taken_for_its_end(self):
        self.hive.sql(NUMBERS)
        with self.assertRaisesRegex(Refused, "zero"):
            self.hive.sql("SELECT md5(concat(a)), 1 DIV (a - 199999) FROM n")

    def test_warnings_go_to_the_log(self):
        operation = self.hive.start("SELECT '${unset}'")
        self.assertRegex(self.hive.fetch(operation, log=True)[0][0], r"^WARN .*\${unset}")
        self.assertEqual(self.hive.fetch(operation, log=True), [])
        self.assertEqual(len(self.hive.fetch(operation, orientation=FETCH_FIRST, log=True)), 1)
        self.assertTrue(self.hive.call("GetQueryId", {1: operation})[1].startswith(b"hivelet_"))

    def test_sessions_keep_apart(self):
        self.hive.sql("CREATE DATABASE shop")
        other = self.connect(user="ann", configuration={"use:database": "shop", "set:hivevar:greeting": "hi",
                                                        "set:hiveconf:hive.default.nulls.last": "false"})
        other.sql("CREATE TEMPORARY TABLE mine (a int)")
        ask = "SELECT current_database(), current_user(), '${greeting}', '${hiveconf:hive.default.nulls.last}'"
        self.assertEqual(other.sql(ask), [("shop", "ann", "hi", "false")])
        self.assertEqual(self.hive.sql(ask, overlay={"hivevar:greeting": "once"}), [("default", "me", "once", "true")])
        self.assertEqual(self.hive.sql(ask), [("default", "me", "hello", "true")])
        self.assertEqual(self.hive.sql("SHOW TABLES IN shop"), [])
        self.assertRaisesRegex(Refused, "Invalid SessionHandle", other.call, "CloseSession", {1: self.hive.session})
        self.assertRaisesRegex(Refused, "nope does not exist", self.connect, configuration={"use:database": "nope"})

    def test_cancel_and_timeout(self):
        self.hive.sql(NUMBERS)
        first, queued = self.hive.start(ENDLESS, wait=False), self.hive.start("INSERT INTO n SELECT 1, ''", wait=False)
        self.assertEqual((first[3], queued[3]), (True, False))
        for operation in (queued, first):
            self.assertEqual(self.hive.call("GetOperationStatus", {1: operation})[2], RUNNING)
            self.hive.call("CancelOperation", {1: operation})
            self.assertEqual(self.hive.finish(operation)[2], CANCELED)
        self.assertEqual(self.hive.finish(self.hive.start(ENDLESS, wait=False, timeout=1))[2], TIMEDOUT)
        self.assertEqual(self.hive.sql("SELECT count(*) FROM n"), [(200000,)])

    def test_progress_is_the_share_of_the_input_that_was_read(self):
        self.hive.sql(NUMBERS)
        operation = self.hive.start(ENDLESS, wait=False, timeout=100, overlay={"hivelet.split.size": "16k"})
        while (status := self.hive.call("GetOperationStatus", {1: operation, 2: True}))[10][3] == 0:
            self.assertEqual(status[2], RUNNING)
        self.assertTrue(0 < status[10][3] <= 1)
        while not (log := self.hive.fetch(operation, log=True)):
            self.assertEqual(self.hive.call("GetOperationStatus", {1: operation})[2], RUNNING)
        self.assertIn("still running", log[0][0])

    def test_a_slow_client_holds_no_lock(self):
        self.hive.sql(NUMBERS)
        operation = self.hive.start("SELECT a, repeat('x', 100) FROM n", wait=False)
        self.assertEqual(self.hive.finish(operation)[2], FINISHED)
        self.sql("INSERT OVERWRITE TABLE n SELECT 1, ''; DROP TABLE n;")
        self.assertEqual(len(self.hive.rows_of(operation)), 200000)

    def spooled_bytes(self):
        """The sizes of the nameless files that the connections hold."""
        links = [link for process in self.connection_processes() for link in Path(f"/proc/{process}/fd").iterdir()]
        return sum(link.stat().st_size for link in links if os.readlink(link).endswith("(deleted)"))

    def test_unfetched_results_keep_to_the_spool_limit(self):
        self.hive.sql(NUMBERS)
        large, limit = "SELECT a, repeat('x', 100) FROM n", {"hivelet.server.spool.limit": "4m", "hivelet.threads": "1"}
        clients = [self.connect(configuration=limit) for _ in range(3)]
        operations = [client.start(large) for client in clients]
        for client in clients:
            self.assertRaisesRegex(Refused, "waits for its rows to be fetched", client.sql, "SELECT 1")
        self.assertTrue(3 << 20 < self.spooled_bytes() < 5 << 20, self.spooled_bytes())

        self.assertEqual([row[0] for row in clients[2].fetch(operations[2], 150000)][:9], list(range(9)))
        self.assertRaisesRegex(Refused, "read again", clients[2].fetch, operations[2], 1, FETCH_FIRST)
        self.assertEqual([row[0] for row in clients[1].rows_of(operations[1])], list(range(200000)))
        clients[0].call("CancelOperation", {1: operations[0]})
        self.assertEqual(clients[0].finish(operations[0])[2], CANCELED)
        self.assertEqual(clients[0].sql("SELECT 1"), [(1,)])
        self.assertEqual(self.hive.sql("SHOW TABLES"), [("n",)])
        operation = clients[1].start(large, timeout=1)
        while clients[1].finish(operation)[2] != TIMEDOUT:
            time.sleep(0.01)

    def test_a_killed_connection_gives_its_spool_back(self):
        self.hive.sql(NUMBERS)
        large, limit = "SELECT a, repeat('x', 100) FROM n", {"hivelet.server.spool.limit": "30m"}
        before, doomed = self.connection_processes(), self.connect()
        doomed.start(large)
        doomed.sql("SELECT 'once that has ended'")
        os.kill(*set(self.connection_processes()) - set(before), signal.SIGKILL)
        self.assertIn("Killed", self.server.stdout.readline())
        self.hive.start(large, overlay=limit)
        self.assertEqual(self.hive.sql("SELECT 1"), [(1,)])

    def test_waiting_statements_run_in_the_order_of_their_arrival(self):
        self.hive.sql(NUMBERS)
        self.hive.sql("SET hivevar:order=start")
        first = self.hive.start(ENDLESS, wait=False)
        waiting = [self.hive.start(f"SET hivevar:order=${{order}}{digit}", wait=False) for digit in range(8)]
        for operation in (waiting[3], first):
            self.hive.call("CancelOperation", {1: operation})
        self.assertEqual(self.hive.sql("SELECT '${order}'"), [("start0124567",)])

    def test_a_vanished_client_leaves_nothing_behind(self):
        self.hive.sql(NUMBERS)
        self.hive.sql("CREATE TABLE t (a bigint)")
        for wait in (True, False):
            gone = self.connect()
            gone.sql("CREATE TEMPORARY TABLE mine AS SELECT 1 AS a")
            gone.send(call_bytes("ExecuteStatement", {1: gone.session, 2: "INSERT INTO t " + ENDLESS, 4: not wait}))
            gone.close()
        while len(self.connection_processes()) > 1:
            time.sleep(0.01)
        self.assertEqual([path for path in self.root.rglob("*") if ".hivelet-" in path.name], [])
        self.hive.sql("DROP TABLE t")

    def test_catalog_calls(self):
        self.sql("""CREATE DATABASE shop;
            CREATE TABLE shop.a_b (id int NOT NULL COMMENT 'key', price decimal(7,2) DEFAULT 0,
                CONSTRAINT pk PRIMARY KEY (id) DISABLE) COMMENT 'goods' PARTITIONED BY (day date);
            CREATE TABLE shop.axb (item int, CONSTRAINT fk FOREIGN KEY (item) REFERENCES shop.a_b (id) DISABLE);
            CREATE VIEW v AS SELECT 1 AS one;""")

        def pick(method, fields, *names):
            return [tuple(row[name] for name in names) for row in self.hive.catalog(method, fields)]

        self.assertEqual(pick("GetCatalogs", {}), [])
        self.assertEqual(pick("GetSchemas", {3: "s%|nope"}, "TABLE_SCHEM"), [("shop",)])
        self.assertEqual(pick("GetTables", {3: ".*", 4: "A_B"}, "TABLE_NAME", "REMARKS"),
                         [("a_b", "goods"), ("axb", None)])
        self.assertEqual(pick("GetTables", {5: ["VIEW"]}, "TABLE_SCHEM", "TABLE_NAME"), [("default", "v")])
        self.assertIn(("TABLE",), pick("GetTableTypes", {}, "TABLE_TYPE"))
        self.assertEqual(pick("GetColumns", {4: r"a\_b"}, "COLUMN_NAME", "DATA_TYPE", "TYPE_NAME", "COLUMN_SIZE",
                              "NULLABLE", "COLUMN_DEF", "REMARKS", "ORDINAL_POSITION"),
                         [("id", 4, "INT", 10, 0, None, "key", 1), ("price", 3, "DECIMAL(7,2)", 7, 1, "0", None, 2),
                          ("day", 91, "DATE", 10, 1, None, None, 3)])
        self.assertEqual(pick("GetPrimaryKeys", {3: "shop", 4: "a_b"}, "COLUMN_NAME", "PK_NAME"), [("id", "pk")])
        for named in ({3: "shop", 4: "a_b"}, {6: "shop", 7: "axb"}):
            self.assertEqual(pick("GetCrossReference", named, "PKTABLE_NAME", "PKCOLUMN_NAME", "FKCOLUMN_NAME"),
                             [("a_b", "id", "item")])
        self.assertEqual(pick("GetFunctions", {4: "lpa%"}, "FUNCTION_NAME"), [("lpad",)])
        self.assertIn(("BIGINT", -5), pick("GetTypeInfo", {}, "TYPE_NAME", "DATA_TYPE"))
        self.assertEqual(self.hive.call("GetInfo", {1: self.hive.session, 2: 17})[2], {1: b"Apache Hive"})
        self.assertRaisesRegex(Refused, "no answer", self.hive.call, "GetInfo", {1: self.hive.session, 2: 9999})

    def test_what_is_left_open_is_limited(self):
        with self.assertRaisesRegex(Refused, "at most 256 open statements"):
            for _ in range(257):
                self.hive.start("SELECT 1")
        self.hive.call("CloseSession", {1: self.hive.session})
        sessions = [self.hive.call("OpenSession", {1: 5})[3] for _ in range(16)]
        self.assertRaisesRegex(Refused, "at most 16 open sessions", self.hive.call, "OpenSession", {1: 9})
        self.hive.session = sessions[0]
        self.assertEqual(self.hive.sql("SELECT 1"), [(1,)])

    def test_protocol_versions(self):
        for asked, agreed in ((5, 5), (7, 7), (9, 9), (10, 9)):
            self.assertEqual(self.hive.call("OpenSession", {1: asked})[2], agreed)
        self.assertRaisesRegex(Refused, "older than", self.hive.call, "OpenSession", {1: 4})


class Logins(ServerTest):
    def answer_to(self, data):
        """All that the server sends before it hangs up."""
        with socket.create_connection(("127.0.0.1", self.port), timeout=120) as raw, raw.makefile("rb") as stream:
            raw.sendall(data)
            return stream.read()

    def test_other_transports_are_refused_by_name(self):
        self.serve()
        self.assertIn(b"HTTP transport", self.answer_to(b"POST /cliservice HTTP/1.1\r\n\r\n"))
        self.assertIn(b"Kerberos", self.answer_to(sasl_bytes("GSSAPI", "ticket")))
        self.assertIn(b"PLAIN", self.answer_to(sasl_bytes("DIGEST-MD5", "")))
        self.assertEqual(self.answer_to(b"\x16\x03\x01\x00\x00")[:1], b"\x15")
        self.server.terminate()
        self.assertIn("TLS is not supported", self.server.stdout.read())

    def test_no_length_is_trusted(self):
        self.serve()
        header = call_bytes("OpenSession", {})[:-5]
        for data, reason in ((b"\x01\x7f\xff\xff\xff", "login is larger"),
                             (header + b"\x0b\x00\x01\x7f\xff\xff\xff", "request is larger"),
                             (header + b"\x0b\x00\x01\xff\xff\xff\xff", "negative"),
                             (header + b"\x0f\x00\x01\x03\x7f\xff\xff\xff" + bytes(2000), "request is larger"),
                             (header + b"\x0c\x00\x01" * 102, "too deeply"),
                             (header + b"\x63\x00\x01", "unknown type"),
                             (call_bytes("GetCatalogs", {}), "did not log in")):
            self.answer_to(data)
            self.assertIn(reason, self.server.stdout.readline())
        hive = self.connect()
        self.assertEqual(hive.sql(f"SELECT length('{'x' * 1000000}')"), [(1000000,)])
        hive.send(header + b"\x0b\x00\x01" + struct.pack(">i", 66 << 20))
        self.assertIn("request is larger", self.server.stdout.readline())

    def test_a_client_that_does_not_log_in_is_dropped(self):
        self.serve()
        self.assertEqual(self.answer_to(b""), b"")
        self.assertIn("no login within 10 seconds", self.server.stdout.readline())

    @unittest.skipIf(SANITIZED, "so many sanitized processes take too much memory")
    def test_connections_are_limited(self):
        self.serve()
        connections = [self.connect() for _ in range(256)]
        for sasl in (True, False):
            self.assertRaisesRegex(Refused, "already has 256", self.connect, sasl=sasl)
        self.assertEqual(connections[-1].sql("SELECT 1"), [(1,)])

        # On a busy machine, so many processes cannot all end within the time that a stopping server allows them.
        for connection in connections:
            connection.close()
        while self.connection_processes():
            time.sleep(0.01)

    def test_another_user_needs_the_password(self):
        (self.folder / "password").write_text("from a file\n")
        for args, env, password in (((), {}, None), ((), {"HIVELET_PASSWORD": "from env"}, "from env"),
                                    (("--password-file", "password"), {}, "from a file")):
            self.serve(*args, env=env)
            self.assertNotIn(str(password), " ".join(self.announcement))
            password = password or self.announcement[3].split()[-1]
            for sasl, wrong in ((True, password[:-1]), (False, "")):
                self.assertRaisesRegex(Refused, "wrong password", self.connect, password=wrong, sasl=sasl,
                                       connected=self.socket_of_another_user())
                hive = self.connect(password=password, sasl=sasl, connected=self.socket_of_another_user())
                self.assertEqual(hive.sql("SELECT 1"), [(1,)])

    def assert_restricted(self, hive):
        hive.sql("CREATE TABLE t (s string)")
        (self.folder / "outside.txt").write_text("text\n")
        for statement in (f"LOAD DATA LOCAL INPATH '{self.folder}/outside.txt' INTO TABLE t", "SELECT '${env:HOME}'",
                          "SET env:HOME", "SELECT '${system:user.home}'", "SELECT TRANSFORM (1) USING 'cat'",
                          "SET hive.query.timeout.seconds=0", "SET hive.query.timeout.seconds=2h",
                          "SET hivelet.memory.limit=1t", "SET hivelet.threads=256",
                          "SET hivelet.server.spool.limit=2g"):
            self.assertRaisesRegex(Refused, "restricted session", hive.sql, statement)
        self.assertRaisesRegex(Refused, "restricted", hive.sql, "SELECT 1", overlay={"hive.query.timeout.seconds": "0"})
        self.assertRaisesRegex(Refused, "restricted", hive.call, "OpenSession",
                               {1: 9, 4: Map({"hive.query.timeout.seconds": "0"})})
        hive.sql("SET hive.query.timeout.seconds=5min")
        hive.sql("RESET")
        self.assertEqual(hive.sql("SET hive.query.timeout.seconds"), [("hive.query.timeout.seconds=1h",)])

    def test_another_user_is_restricted(self):
        self.serve("--hiveconf", "hive.query.timeout.seconds=1h", env={"HIVELET_PASSWORD": "word"})
        self.assert_restricted(self.connect(password="word", connected=self.socket_of_another_user()))
        self.assertEqual(self.connect().sql("SELECT TRANSFORM (1) USING 'cat' AS a"), [("1",)])

    def test_everyone_can_be_restricted(self):
        self.serve("--restricted", "--hiveconf", "hive.query.timeout.seconds=1h")
        self.assert_restricted(self.connect())

    def test_a_client_that_has_hung_up_is_nobody(self):
        """The kernel shows a closed socket as root's."""
        self.serve()
        self.server.send_signal(signal.SIGSTOP)
        try:
            with self.socket_of_another_user() as raw:
                raw.sendall(sasl_bytes("PLAIN", "\0me\0guess"))
        finally:
            self.server.send_signal(signal.SIGCONT)
        self.assertIn("wrong password", self.server.stdout.readline())


class Lifetime(ServerTest):
    def test_sigterm_cancels_statements_and_removes_a_throwaway_root(self):
        self.serve("--temp")
        busy, idle = self.connect(), self.connect()
        busy.sql(NUMBERS)
        self.assertEqual(idle.sql("SHOW TABLES"), [("n",)])
        busy.start("CREATE TABLE t AS " + ENDLESS, wait=False)
        self.server.terminate()
        self.assertEqual((self.server.wait(120), self.server.stdout.read()), (0, ""))
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_connections_end_with_a_server_that_is_killed(self):
        self.serve()
        hive = self.connect()
        self.server.kill()
        self.assertEqual(hive.stream.read(), b"")

    def test_a_crash_takes_only_its_connection(self):
        self.serve()
        doomed = self.connect()
        (process,), other = self.connection_processes(), self.connect()
        os.kill(process, signal.SIGKILL)
        self.assertIn("Killed", self.server.stdout.readline())
        self.assertRaises(ConnectionError, doomed.sql, "SELECT 1")
        self.assertEqual(other.sql("SELECT 1"), [(1,)])

    @unittest.skipIf(SANITIZED, "a sanitizer needs all the address space")
    def test_memory_is_bounded_and_running_out_fails_one_statement(self):
        self.serve(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (300 << 20, 300 << 20)))
        hive = self.connect()
        hive.sql(NUMBERS)
        self.assertRaisesRegex(Refused, "out of memory", hive.sql, "SELECT size(collect_list(repeat(a, 2000))) FROM n")
        operation, rows = hive.start("SELECT repeat('x', 2000) FROM n"), 0
        while page := hive.fetch(operation, 1000000):
            rows += len(page)
        self.assertEqual(rows, 200000)

    def test_what_stops_it_from_starting_is_named(self):
        self.serve()
        for args, reason in ((("--port", self.port), "in use"), (("--port", 0, "--password-file", "nope"), "nope"),
                             (("--port", 0, "--hiveconf", "hivelet.treads=1"), "hivelet.threads")):
            done = self.hivelet("--serve", *args)
            self.assertNotEqual(done.returncode, 0)
            self.assertIn(reason, done.stderr)
