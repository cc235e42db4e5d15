"""Tests of bench: that its loops do the work, its times and counts, its flags and its gate."""

import copy
import json

from program import BUILD, LOG, ProgramTest, impl

SIN = "math/f32/sin"
LATENCY = "--benchmark_filter=typical/latency"
# Each shape of call: formats, several arguments and results, vectors, predicates and warps.
SHAPES = {
    "math/f32/add": 1,
    "math/f64/fma": 1,
    "fast/f32/exp": 2,
    "fast/f32/sincos": 2,
    "math/f16/add": 1,
    "convert/f64/f32_rn": 1,
    "convert/f32/i64_rz": 1,
    "integer/u32/popc": 1,
    "warp/i32/shfl_xor": 1,
    "warp/u32/activemask": 1,
}


def rows(case):
    return {row["inputs"]: row for row in case["speed"]["rows"]}


def instructions(case):
    return case["speed"]["rows"][0]["instructions"]


class Counts(ProgramTest):
    def counted(self, *arguments, status=0):
        return self.case("bench", *arguments, "--untimed", status=status)

    def test_every_call_is_executed_in_every_trip(self):
        cases = self.json("bench", *SHAPES, "--untimed")["cases"]
        self.assertEqual(len(cases), len(SHAPES))
        for case in cases:
            # A constant operand may be set up once in a trip.
            extra = instructions(case) - SHAPES[case["id"]]
            self.assertTrue(0 <= extra < 1, (case["id"], extra))

    def test_no_part_of_a_call_is_hoisted(self):
        # Each has 100 instructions that depend on only a part of the arguments, or feed only a
        # part of the results. The last has them depend on nothing, and so shows what is missed.
        for case, symbol in [
            ("math/f32/pow", "work_on_second_argument"),
            ("math/f64/exp", "work_on_high_half"),
            ("math/f64/exp", "work_for_low_half"),
            ("math/f32/sincos", "work_for_second_result"),
        ]:
            self.assertGreaterEqual(instructions(self.counted(case, *impl(symbol), status=1)), 100)
        self.assertLess(instructions(self.counted(LOG, *impl("work_on_nothing"), status=1)), 30)

    def test_slow_paths_have_rows_of_their_own(self):
        sine = rows(self.counted(SIN))
        self.assertGreater(sine["huge"]["instructions"], 3 * sine["typical"]["instructions"])
        self.assertEqual(list(rows(self.counted("math/f32/exp"))), ["typical"])
        ranged = rows(self.counted(SIN, "--range", "1e30:1e38"))
        self.assertGreater(ranged["range"]["instructions"], 3 * sine["typical"]["instructions"])
        listed = rows(self.counted(SIN, "--inputs", self.write("in.txt", "1\n2\n")))
        self.assertLess(listed["listed"]["instructions"], 1.5 * sine["typical"]["instructions"])

    def test_modes(self):
        modes = "default,ftz,fast-math,no-fma,unoptimized,literal"
        cases = self.json("bench", "math/f32/pow", "--untimed", "--mode", modes)["cases"]
        count = {case["mode"]: instructions(case) for case in cases}
        self.assertEqual(list(count), modes.split(","))
        self.assertTrue(0 < count["fast-math"] < count["literal"] < count["default"], count)
        self.assertGreater(count["unoptimized"], count["default"])

    def test_diff_tracks_instructions_registers_and_spills(self):
        old = self.json("bench", LOG, "--untimed", *impl("sound_log"), "--bound", "9ulp")
        new = self.json("bench", LOG, "--untimed", *impl("log_that_spills"), "--bound", "9ulp")
        self.assertEqual(old["cases"][0]["speed"]["resources"]["spill_bytes"], 0)
        self.assertGreater(new["cases"][0]["speed"]["resources"]["spill_bytes"], 0)
        files = [self.write("old.json", old), self.write("new.json", new)]
        change = self.case("diff", *files, status=1)
        self.assertEqual(change["change"], "regressed")
        for word in ("registers", "bytes spilled", "typical instructions"):
            self.assertIn(word, change["reason"])
        self.assertEqual(self.case("diff", *reversed(files))["change"], "improved")
        self.assertEqual(self.case("diff", files[0], files[0])["change"], "same")

    def test_a_case_that_is_no_call_has_only_registers(self):
        speed = self.counted("reinterpret/u8/view_i32")["speed"]
        self.assertEqual(speed["rows"], [])
        self.assertGreater(speed["resources"]["registers"], 0)


class Flags(ProgramTest):
    def test_google_benchmarks_json_says_whose_times_they_are(self):
        flags = [LATENCY, "--benchmark_repetitions=2", "--benchmark_format=json"]
        done = self.ulpgate("bench", LOG, "warp/i32/any", *flags, "--benchmark_out=out.json")
        self.assertIn("executor's own", done.stderr)
        for report in (json.loads(done.stdout), json.loads(self.read("out.json"))):
            self.assertIn("executor's own", report["context"]["times"])
            runs = [run for run in report["benchmarks"] if run["run_type"] == "iteration"]
            self.assertEqual(len(runs), 4)
            self.assertEqual(runs[0]["name"], f"{LOG}/default/typical/latency/manual_time")
            self.assertTrue(
                all(run["real_time"] > 0 and "executor" in run["label"] for run in runs)
            )

    def test_the_filter_selects_cases_too(self):
        case = self.case("bench", "math/f32", "--benchmark_filter=/sin/default/huge/thr")
        self.assertEqual(case["id"], SIN)
        timed = [(name, key) for name, row in rows(case).items() for key in row if key[0] != "i"]
        self.assertEqual(timed, [("huge", "throughput")])
        listing = self.ulpgate("bench", "math/f32/exp", "--benchmark_list_tests").stdout
        self.assertEqual(len(listing.splitlines()), 2)

    def test_bad_usage(self):
        self.refused("--benchmark_filter", "bench", LOG, "--benchmark_filter=nothing")
        self.refused("--benchmark_filter", "bench", LOG, "--benchmark_filter=(")
        self.refused("does not know", "bench", LOG, "--benchmark_format=xml")
        self.refused("cannot read", "bench", LOG, "--benchmark_min_time=long")
        self.refused("not a whole number", "bench", LOG, "--benchmark_repetitions=many")
        self.refused("at least one", "bench", LOG, "--benchmark_repetitions=0")
        self.refused("missing/out", "bench", LOG, "--benchmark_out=missing/out")
        self.refused("cannot both go", "bench", LOG, "--benchmark_format=json", "--json", "-")
        self.refused("not sharded", "bench", LOG, "--shard", "1/2")
        self.ulpgate("run", LOG, "--json", "run.json")
        self.refused("has no speeds", "bench", LOG, "--baseline", "run.json")


class OnTheTestDriver(ProgramTest):
    """Its clock is made up, so these tests know what the times must be."""

    def bench(self, *arguments, driver="", status=0):
        variables = [f"LD_LIBRARY_PATH={BUILD}/test-driver", f"ULPGATE_TEST_DRIVER={driver}"]
        command = ["ulpgate", "bench", LOG, "--device", "cuda", "--json", "-", *arguments]
        done = self.call(["env", *variables, *command], status)
        return json.loads(done.stdout) if done.stdout else done.stderr

    def test_the_empty_loop_is_taken_out(self):
        added = instructions(self.case("bench", LOG, "--untimed")) - 3  # The stand-in's.
        row = rows(self.bench("--benchmark_filter=typical")["cases"][0])["typical"]
        self.assertAlmostEqual(row["latency"]["ns"], 32 * added, delta=0.02 * 32 * added)
        self.assertAlmostEqual(row["throughput"]["ns"], added, delta=0.1 * added)
        self.assertGreater(row["latency"]["loop_ns"], 1.05 * row["latency"]["ns"])

    def test_the_gate_allows_for_noise(self):
        old = self.bench(LATENCY)
        gate = (LATENCY, "--baseline", self.write("old.json", old))

        def change(*options, **settings):
            return self.bench(*gate, *options, **settings)["cases"][0]["change"]

        self.assertEqual(change(), "same")
        self.assertEqual(change(driver="slow=*", status=1), "regressed")
        self.assertEqual(change("--tolerance", "150", driver="slow=*"), "same")
        noisy = copy.deepcopy(old)
        noisy["cases"][0]["speed"]["rows"][0]["latency"]["noise"] = 0.6
        self.write("old.json", noisy)
        self.assertEqual(change(driver="slow=*"), "changed")
        unsteady = self.bench(LATENCY, driver="unsteady=*")["cases"][0]
        self.assertGreater(rows(unsteady)["typical"]["latency"]["noise"], 0.2)
        self.assertEqual(rows(old["cases"][0])["typical"]["latency"]["noise"], 0)

    def test_a_gate_that_times_less_is_not_green(self):
        old = self.bench(LATENCY)
        gate = ("--untimed", "--baseline", self.write("old.json", old))
        self.assertEqual(self.bench(*gate, status=1)["cases"][0]["change"], "removed")
        old["environment"]["device_name"] = "another GPU"
        self.write("old.json", old)
        self.assertIn("was timed on another GPU", self.bench(*gate, status=2))

    def test_a_clock_that_fails_is_an_error(self):
        (case,) = self.bench(LATENCY, driver="fail=cuEventElapsedTime:1", status=3)["cases"]
        self.assertIn("cuEventElapsedTime", case["reason"])


class OnOpencl(ProgramTest):
    def test_scalars_and_vectors_are_timed_and_searched(self):
        options = ["math/f32/sqrt", "--device", "opencl", "--width", "1,3"]
        cases = self.json("bench", *options, "--benchmark_filter=typical")["cases"]
        self.assertEqual([case["width"] for case in cases], [1, 3])
        for case in cases:
            self.assertNotIn("resources", case["speed"])
            for pace in ("throughput", "latency"):
                self.assertGreater(rows(case)["typical"][pace]["ns"], 0)
        cases = self.json("search", *options, "--evaluations", "400000")["cases"]
        self.assertEqual([(case["width"], case["checked"]) for case in cases], [(1, 4e5), (3, 4e5)])
