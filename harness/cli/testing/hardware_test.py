"""The commands that need a GPU, rehearsed on the test driver."""

import os
import tarfile
from unittest import mock

from program import BUILD, LOG, ROOT, ProgramTest


def driver(settings=""):
    variables = {"LD_LIBRARY_PATH": str(BUILD / "test-driver"), "ULPGATE_TEST_DRIVER": settings}
    return mock.patch.dict(os.environ, variables)


class CrossCheck(ProgramTest):
    def rows(self, settings, *arguments, status=0):
        with driver(settings):
            rows = self.json("cross-check", *arguments, status=status)["cases"]
        return {row["id"]: row for row in rows}

    def test_every_probe_runs_on_both_sides(self):
        rows = self.rows("", "probe")
        self.assertGreater(len(rows), 100)
        self.assertEqual({row["outcome"] for row in rows.values()}, {"same"})
        self.assertGreater(min(row["compared"] for row in rows.values()), 16000)

    def test_lists_the_input_of_a_planted_difference(self):
        inputs = self.write("inputs.txt", "1\n2\n")
        rows = self.rows("wrong_bit=*log", LOG, "math/f32/sin", "--inputs", inputs, status=1)
        self.assertEqual(rows[LOG]["differences"], ["0x1p+0: 0x40000000 against 0x00000000"])
        self.assertEqual(rows["math/f32/sin"]["outcome"], "same")

    def test_compares_warps(self):
        self.assertEqual(self.rows("", "warp/i32/shfl")["warp/i32/shfl"]["outcome"], "same")
        rows = self.rows("wrong_bit=*", "warp/i32/shfl", status=1)
        self.assertEqual(rows["warp/i32/shfl"]["outcome"], "differs")

    def test_a_nominal_sfu_is_inconclusive_only_against_a_card(self):
        exp = "math/f32/exp"
        self.assertEqual(
            self.rows("wrong_bit=*", exp, "--sfu", "nominal")[exp]["outcome"], "inconclusive"
        )
        self.rows("gpus=2,wrong_bit=*,on_gpu=1", exp, "--against", "cuda:1", status=1)

    def test_a_side_that_cannot_run_is_an_error(self):
        self.assertIn("cuda: ", self.rows("silent=*", LOG, status=3)[LOG]["reason"])
        self.refused("both sides are the same", "cross-check", LOG, "--device", "cpu")


class Driver(ProgramTest):
    def test_one_launch_that_writes_nothing_is_an_error(self):
        with driver("silent=*log,once=happened"):
            record = self.case("run", LOG, "--device", "cuda", status=3)
        self.assertIn("did not write", record["reason"])


class GpuCheck(ProgramTest):
    def check(self, settings, *steps, status):
        if not (self.folder / "a bundle").exists():
            self.call([ROOT / "cmake/bundle.sh", BUILD / "ulpgate", "a bundle"])
        with driver(settings):
            self.call(["a bundle/gpu-check", "--rehearse", "--out", "the results", *steps], status)
        lines = self.read("the results/summary.txt").splitlines()
        return {line.split()[0]: line.split()[1] for line in lines}

    def test_every_step_runs(self):
        outcomes = self.check("", status=1)
        self.assertEqual(outcomes.pop("v100"), "FAILED")  # A rehearsal sweeps only a range.
        self.assertEqual(set(outcomes.values()), {"ok"}, self.read("the results/summary.txt"))
        self.assertIn("origin fitted", self.read("the results/calibration/profile.sfu"))
        files = [path for path in (self.folder / "the results").rglob("*") if path.is_file()]
        self.assertLessEqual(len(files), 8)

    def test_steps_run_alone_and_go_on_after_a_failure(self):
        outcomes = self.check("wrong_bit=*log", "cubin", "cross-check", status=1)
        self.assertEqual(
            [outcomes[s] for s in ("cubin", "cross-check", "jit")], ["FAILED", "FAILED", "not"]
        )
        outcomes = self.check("", "jit", status=0)
        self.assertEqual([outcomes[s] for s in ("cubin", "jit")], ["FAILED", "ok"])
        with tarfile.open(self.folder / "the results/results.tar.gz") as results:
            self.assertLessEqual({"./cubin.json", "./jit.json"}, set(results.getnames()))
