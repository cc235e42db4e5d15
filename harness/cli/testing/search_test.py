"""Tests of search: what it finds, that it repeats, and what it refuses."""

from program import ProgramTest, impl

CBRT = "math/f64/cbrt"
EXP = "math/f64/exp"
POW = "math/f32/pow"


def findings(case):
    return {key: value for key, value in case.items() if key != "seconds"}


class Search(ProgramTest):
    def search(self, selector, evaluations, *options, status=0):
        budget = ("--evaluations", str(evaluations))
        return self.case("search", selector, *budget, *options, status=status)

    def test_a_planted_needle_becomes_a_regression_test(self):
        needle = impl("cbrt_with_needle")
        self.assertLess(self.case("run", CBRT, *needle, status=1)["max_steps"], 15)
        found = self.search(CBRT, 4_000_000, *needle, "--save", "finds.txt", status=1)
        self.assertEqual((found["verdict"], found["max_steps"]), ("fail", 30))
        again = self.case("run", CBRT, *needle, "--inputs", "finds.txt", status=1)
        self.assertEqual(again["worst"]["inputs"], found["worst"]["inputs"])
        self.assertEqual(again["max_ulp"], found["max_ulp"])
        self.assertEqual(self.case("run", CBRT, "--inputs", "finds.txt")["verdict"], "pass")

    def test_a_drafted_expectation_covers_the_finds(self):
        options = (*impl("cbrt_with_needle"), "--range", "2.71828182799:2.71828182801")
        self.write(
            "found.json", self.json("search", CBRT, "--evaluations", "300000", *options, status=1)
        )
        self.write("known.toml", self.ulpgate("triage", "found.json").stdout)
        longer = self.search(CBRT, 900_000, *options, "--expect", "known.toml")
        self.assertEqual(longer["verdict"], "xfail")

    def test_it_reaches_a_published_record_that_sampling_does_not(self):
        goal = 0.97 * 1.51  # From suites/testing/published_maxima.tsv.
        self.assertLess(self.case("run", "math/f64/sinh")["max_ulp"], goal)
        self.assertGreater(self.search("math/f64/sinh", 30_000_000)["max_ulp"], goal)

    def test_seed_and_count_decide_the_record(self):
        timed = self.case("search", POW, "--seconds", "0.3", "--seed", "7", "--threads", "3")
        self.assertEqual(timed["coverage"], "searched")
        counted = self.search(POW, timed["checked"], "--seed", "7", "--threads", "1")
        self.assertEqual(findings(counted), findings(timed))
        self.assertNotEqual(self.search(POW, timed["checked"])["digest"], timed["digest"])

    def test_the_screen_changes_nothing(self):
        screened = self.search(EXP, 300_001)
        self.assertEqual(screened["checked"], 300_001)
        self.assertEqual(findings(self.search(EXP, 300_001, "--judge", "mpfr")), findings(screened))

    def test_it_keeps_to_the_range(self):
        self.search(POW, 2_000_000, "--range", "-3:-2.5", "--save", "finds.txt")
        lines = [line for line in self.read("finds.txt").splitlines() if not line.startswith("#")]
        self.assertGreater(len(lines), 1)
        for line in lines:
            self.assertTrue(-3 <= float.fromhex(line.split(",")[0]) <= -2.5, line)

    def test_cases_with_nothing_to_search(self):
        self.assertEqual(self.search("regression/f32/pow_zero_zero", 10**9)["coverage"], "listed")
        self.assertEqual(self.search(EXP, 10**9, "--range", "1:1")["coverage"], "exhaustive")
        self.assertEqual(self.search("warp/i32/ballot", 1000, status=3)["verdict"], "skip")

    def test_a_kernel_that_faults_is_an_error(self):
        case = self.search("math/f32/log", 10**9, *impl("log_traps"), status=3)
        self.assertEqual(case["verdict"], "error")

    def test_only_searches_of_one_length_compare(self):
        for name, count in [("a", "100000"), ("b", "100000"), ("c", "200000")]:
            self.ulpgate("search", EXP, "--evaluations", count, "--json", name)
        self.assertEqual(self.case("diff", "a", "b")["change"], "same")
        self.assertEqual(self.case("diff", "a", "c", status=2)["change"], "incomparable")

    def test_bad_usage(self):
        self.refused("SELECTOR", "search")
        self.refused("not both", "search", EXP, "--seconds", "1", "--evaluations", "1")
        self.refused("at least 1", "search", EXP, "--evaluations", "0")
        for seconds in ("0", "-1", "nan", "inf", "1s"):
            self.refused("above zero", "search", EXP, "--seconds", seconds)
        self.refused("cannot share a file", "search", EXP, POW, "--save", "finds.txt")
        self.refused("missing/finds.txt", "search", EXP, "--save", "missing/finds.txt")
        self.refused("cannot both go", "search", EXP, "--save", "x", "--json", "x")
