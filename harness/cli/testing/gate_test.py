"""Tests of diff, run --baseline, merge and the reports, on records that real runs wrote."""

import copy
import csv
import json
import shlex
from xml.etree import ElementTree

from program import HERE, LOG, ProgramTest, impl

HOSTILE = '=1+1 </script><img src=x onerror="document.title=1"> ]]> | `` \x01 {{data}}'


def edited(record, environment=None, **changes):
    """A copy of a record with its environment or its first case changed."""
    result = copy.deepcopy(record)
    result["environment"].update(environment or {})
    result["cases"][0].update(changes)
    return result


class Diffs(ProgramTest):
    def setUp(self):
        super().setUp()
        self.old = self.json("run", LOG)
        self.write("old.json", self.old)

    def diff(self, new, *options, status):
        return self.json("diff", "old.json", self.write("new.json", new), *options, status=status)

    def test_classes(self):
        was = self.old["cases"][0]
        other = "0" * 16
        for change, status, changes in [
            ("same", 0, {"seconds": 99}),
            ("changed", 0, {"digest": other}),
            ("improved", 0, {"digest": other, "max_ulp": 0.5}),
            ("regressed", 1, {"max_ulp": was["max_ulp"] + 1e-6}),
            ("regressed", 1, {"max_ulp": 0.5, "max_steps": 2}),
            ("regressed", 1, {"verdict": "xfail", "failed": 1}),
            ("regressed", 1, {"checked": was["checked"] - 1}),
            ("regressed", 1, {"verdict": "skip"}),
            ("regressed", 1, {"verdict": "error"}),
        ]:
            with self.subTest(changes=changes):
                (found,) = self.diff(edited(self.old, **changes), status=status)["cases"]
                self.assertEqual((found["id"], found["change"]), (LOG, change))

    def test_lost_coverage_and_new_failures(self):
        renamed = edited(self.old, id="math/f32/new")
        changes = [found["change"] for found in self.diff(renamed, status=1)["cases"]]
        self.assertEqual(changes, ["removed", "added"])
        self.diff(renamed, "--allow-removed", status=0)
        self.diff(edited(renamed, verdict="fail"), "--allow-removed", status=1)

    def test_other_inputs_or_another_sfu_are_incomparable(self):
        others = {"depth": "deep", "seed": 1, "input_generator": 99, "sfu_profile": "x"}
        for key, value in {
            **others,
            "range": "1:2",
            "inputs": "1",
            "shards": 2,
        }.items():
            with self.subTest(key=key):
                (found,) = self.diff(edited(self.old, {key: value}), status=2)["cases"]
                self.assertEqual(found["change"], "incomparable")

    def test_a_larger_error_inside_the_bound_regresses(self):
        self.ulpgate("run", LOG, *impl("log_through_double"), "--json", "best.json")
        document = self.json("run", LOG, "--baseline", "best.json", status=1)
        (found,) = document["cases"]
        self.assertEqual((found["verdict"], found["change"]), ("pass", "regressed"))
        witness = document["diff"]["cases"][0]["new"]
        before = self.case("eval", LOG, *witness["inputs"], *impl("log_through_double"))
        self.assertNotEqual(before["worst"]["got"], witness["got"])
        self.assertEqual(
            self.case(*shlex.split(witness["replay"])[1:])["worst"]["got"],
            witness["got"],
        )

    def test_an_improvement_shows_both_results_and_fails_only_bit_for_bit(self):
        run = ["run", LOG, *impl("log_through_double"), "--baseline", "old.json"]
        (found,) = self.json(*run)["diff"]["cases"]
        self.assertEqual(found["change"], "improved")
        self.assertEqual(found["old"]["inputs"], found["new"]["inputs"])
        self.assertNotEqual(found["old"]["got"], found["new"]["got"])
        self.ulpgate(*run, "--bit-for-bit", status=1)

    def test_names_the_range_that_changed(self):
        new = self.json("run", LOG, *impl("log_4_steps_off"), status=1)
        (changed,) = self.diff(new, status=1)["cases"][0]["ranges"]
        low, high = map(float, changed.split(":"))
        self.assertEqual((low, high), (4, 8))
        new = self.json("run", LOG, *impl("log_wrong_nan"), status=1)
        (changed,) = self.diff(new, status=1)["cases"][0]["ranges"]
        self.assertTrue(changed.startswith("-inf:-"), changed)

    def test_a_baseline_supplies_its_seed_and_is_never_rewritten(self):
        self.ulpgate("run", LOG, "--seed", "5", "--json", "five.json")
        run = ["run", LOG, "--baseline", "five.json"]
        self.assertEqual(self.case(*run, "--bit-for-bit")["change"], "same")
        self.refused("seed 5 -> 6", *run, "--seed", "6")
        self.refused("is an input", *run, "--json", "five.json")
        self.write("five.json", edited(self.old, {"device": "cuda"}))
        self.refused("was run on cuda", *run)

    def test_a_damaged_record_is_refused_with_its_line(self):
        text = json.dumps(self.old, indent=1)
        case_line = text[: text.index('"id"')].count("\n")
        for message, content in [
            (f"{text[:700].count(chr(10)) + 1}: not valid JSON", text[:700]),
            ("1: not valid JSON", ""),
            ("1: 'format' is missing", "[]"),
            ("1: it is nested too deeply", "[" * 100_000),
            ("1: format 2 is unknown", {**self.old, "format": 2}),
            (f"{case_line}: 'checked' must be", edited(self.old, checked=-1)),
            (f"{case_line}: unknown verdict", edited(self.old, verdict="ok")),
            ("must be a list of cases", {**self.old, "cases": []}),
            ("is there twice", {**self.old, "cases": self.old["cases"] * 2}),
        ]:
            with self.subTest(message=message):
                done = self.refused(message, "diff", "old.json", self.write("bad.json", content))
                self.assertRegex(done.stderr, r"^ulpgate: bad\.json:\d+: ")

    def test_a_failure_elsewhere_is_new_although_there_are_fewer(self):
        old = self.json("run", LOG, *impl("log_40_steps_off"), status=1)
        self.write("old.json", old)
        new = edited(old, failed=1)
        self.assertEqual(self.diff(new, status=0)["cases"][0]["change"], "improved")
        new["cases"][0]["profile"][-1]["failed"] = 1
        self.assertIn("new failures in", self.diff(new, status=1)["cases"][0]["reason"])

    def test_merged_shards_equal_the_whole_run(self):
        def timeless(record):
            return {
                **record,
                "cases": [{**case, "seconds": 0} for case in record["cases"]],
            }

        self.write("x.toml", '[[expect]]\nselector = "logf"\nreason = "r"\nmax_steps = 5')
        faulty = [LOG, *impl("log_4_steps_off"), "--expect", "x.toml"]
        sweep = ["--range", "3.5:4.5", "--depth", "exhaustive"]
        for run in ([LOG, "powf"], [*faulty, *sweep]):
            for i in (1, 2, 3):
                self.ulpgate("run", *run, "--shard", f"{i}/3", "--json", f"{i}.json")
            merged = self.json("merge", "3.json", "1.json", "2.json")
            self.assertEqual(timeless(merged), timeless(self.json("run", *run)))

    def test_merge_refuses_a_wrong_set(self):
        def shard(name, number, **environment):
            return self.write(name, edited(self.old, {"shard": number, "shards": 2, **environment}))

        first, second = shard("1.json", 1), shard("2.json", 2)
        self.ulpgate("merge", second, first)
        self.refused("shard 2/2 is missing", "merge", first)
        self.refused("shard 1/2 is repeated", "merge", first, second, first)
        self.refused("seed 0 -> 1", "merge", first, shard("3.json", 2, seed=1))
        self.refused("NVRTC 1", "merge", first, shard("3.json", 2, toolchain="NVRTC 1"))
        self.refused("one of 2 shards", "merge", first, "old.json")


class Reports(ProgramTest):
    def test_each_form_shows_every_verdict_and_keeps_text_as_text(self):
        record = self.json("run", LOG, *impl("log_4_steps_off"), status=1)
        verdicts = ["pass", "fail", "xfail", "xpass", "inconclusive", "skip", "error"]
        record["cases"] = [
            {
                **record["cases"][0],
                "id": f"a/b/{verdict}",
                "verdict": verdict,
                "reason": HOSTILE,
            }
            for verdict in verdicts
        ]
        forms = [
            "--junit",
            "r.xml",
            "--csv",
            "r.csv",
            "--markdown",
            "r.md",
            "--html",
            "r.html",
        ]
        self.ulpgate("report", self.write("r.json", record), *forms)

        suite = ElementTree.fromstring(self.read("r.xml")).find("testsuite")
        totals = [suite.get(name) for name in ("tests", "failures", "errors", "skipped")]
        self.assertEqual(totals, ["7", "2", "1", "3"])
        failure = suite.find("testcase[@name='a/b/fail']/failure")
        self.assertIn(HOSTILE.replace("\x01", "\ufffd"), failure.get("message"))
        self.assertIn("ulpgate eval a/b/fail", failure.text)

        rows = list(csv.DictReader(self.read("r.csv").splitlines()))
        self.assertEqual([row["verdict"] for row in rows], verdicts)
        self.assertEqual((rows[0]["reason"], rows[0]["depth"]), ("'" + HOSTILE, "quick"))

        self.assertTrue(self.read("r.md").startswith("## ulpgate: ERROR\n"))
        self.assertIn(r"\</script\>\<img", self.read("r.md"))
        self.assertNotIn("<img", self.read("r.html"))

    def test_a_regression_fails_in_every_form(self):
        self.ulpgate("run", LOG, "sinf", "--json", "both.json")
        self.write("best.json", edited(json.loads(self.read("both.json")), max_ulp=0.5))
        forms = ["--junit", "r.xml", "--csv", "r.csv", "--markdown", "-"]
        summary = self.ulpgate("run", LOG, "--baseline", "best.json", *forms, status=1).stdout
        self.assertRegex(summary, r"(?s)^## ulpgate: FAIL.*\*\*regressed\*\* math/f32/log")
        failures = ElementTree.fromstring(self.read("r.xml")).iter("failure")
        kinds = [failure.get("message").split(":")[0] for failure in failures]
        self.assertEqual(kinds, ["regressed", "removed"])
        self.assertIn(",pass,regressed,", self.read("r.csv"))

    def test_a_record_survives_reading_and_writing(self):
        self.ulpgate("run", "powf", *impl("user::pow_zero_zero"), "--json", "r.json", status=1)
        self.assertEqual(
            self.ulpgate("report", "r.json", "--json", "-").stdout, self.read("r.json")
        )


MOVING_FAULTS = """
__device__ float two_nans(float x) { return x == 2 || x == 4 ? nanf("") : logf(x); }
__device__ float one_other(float x) { return x == 0 ? 0 : logf(x); }
__device__ float worse_gamma(float x) { return x > 4 && x < 512 ? __int_as_float(__float_as_int(lgammaf(x)) + 2) : lgammaf(x); }
"""


class HiddenRegressions(ProgramTest):
    def change(self, case, old, new, status):
        self.write("faults.cu", MOVING_FAULTS)
        for name, symbol in (("old.json", old), ("new.json", new)):
            implementation = ["--impl", f"faults.cu:{symbol}"] if symbol else []
            self.ulpgate("run", case, *implementation, "--json", name, status=status)
        return self.case("diff", "old.json", "new.json", status=1)

    def test_a_new_failure_regresses_though_there_are_fewer(self):
        self.assertIn("new failures in", self.change(LOG, "two_nans", "one_other", 1)["reason"])

    def test_an_unbounded_range_hides_no_growth_elsewhere(self):
        reason = self.change("math/f32/lgamma", None, "worse_gamma", 0)["reason"]
        self.assertIn("where a bound holds", reason)

    def test_an_open_result_is_not_called_right(self):
        self.assertIn("not judged", self.ulpgate("eval", "math/f32/llrint", "nan").stdout)


class StoredFiles(ProgramTest):
    """What an earlier release wrote opens whole. Add a file for each new format; change none."""

    def assert_within(self, stored, read):
        if isinstance(stored, dict):
            for key, value in stored.items():
                self.assert_within(value, read[key])
        elif isinstance(stored, list):
            for old, new in zip(stored, read, strict=True):
                self.assert_within(old, new)
        else:
            self.assertEqual(stored, read)

    def test_a_record_of_format_1(self):
        path = HERE / "record-format-1.json"
        self.assert_within(json.loads(path.read_text()), self.json("merge", str(path)))
