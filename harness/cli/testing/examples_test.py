"""Tests of examples/. `./dev test --full numba clang grunnur slurm workflow` runs them."""

import json
import os
import shutil

import yaml
from program import BUILD, HERE, LOG, ROOT, ProgramTest, impl

EXAMPLES = ROOT / "examples"
SWEEP = [LOG, "--depth", "exhaustive", "--range", "2:4.5"]


def without_times(record):
    return [{**case, "seconds": 0} for case in record["cases"]]


class Numba(ProgramTest):
    def gate(self, *arguments, status=0):
        command = [os.environ["ULPGATE_NUMBA_PYTHON"], "-B", "gate.py", "--device", "cpu"]
        return self.call([*command, *arguments], status, timeout=3600).stdout

    def setUp(self):
        super().setUp()
        shutil.copytree(EXAMPLES / "numba", self.folder, dirs_exist_ok=True)

    def test_every_function_conforms(self):
        self.gate()
        records = [json.loads(path.read_text()) for path in self.folder.glob("ptx/*.json")]
        checked = {case["id"] for record in records for case in record["cases"] if case["checked"]}
        self.assertEqual(len(checked), 172)
        self.assertLessEqual({"math/f32/exp", "math/u64/atan2", "warp/f64/shfl_xor"}, checked)

    def test_planted_faults_fail(self):
        source = self.read("functions.py").replace("cuda.shfl_xor_sync", "cuda.shfl_down_sync")
        self.write("functions.py", source.replace('"tgamma": "gamma"', '"tgamma": "lgamma"'))
        output = self.gate("--only", "[mw]*/f32/[st][hg][fa]*[ar]", status=1)
        self.assertIn("2 of 2 cases did not conform", output)


class Grunnur(ProgramTest):
    def test_its_functions_conform_or_are_known_not_to_and_a_planted_fault_fails(self):
        shutil.copytree(EXAMPLES / "grunnur", self.folder, dirs_exist_ok=True)
        command = [os.environ["ULPGATE_GRUNNUR_PYTHON"], "-B", "gate.py"]
        self.assertIn("0 of 7 cases did not conform", self.call(command).stdout)
        plant = 'source.replace("y *= rho", "y *= -rho"))'
        self.write("gate.py", self.read("gate.py").replace("+ source)", "+ " + plant))
        self.assertIn("3 of 7 cases did not conform", self.call(command, status=1).stdout)


class Clang(ProgramTest):
    def test_its_functions_keep_their_bounds_and_a_shorter_series_does_not(self):
        shutil.copytree(EXAMPLES / "clang", self.folder, dirs_exist_ok=True)
        self.assertEqual(self.call(["make"]).stdout.count("PASS: 1 pass"), 2)
        self.write("functions.c", self.read("functions.c").replace("n = 6", "n = 5"))
        self.assertIn("FAIL: 1 fail", self.call(["make", "--always-make"], status=2).stdout)


class Slurm(ProgramTest):
    def submit(self, folder, *arguments, status=0):
        submit = [EXAMPLES / "slurm/submit.sh", folder, "3", "--time=5", "--", "--device", "cpu"]
        return self.call([HERE / "slurm.sh", *submit, *arguments], status)

    def test_the_array_gives_the_record_and_the_status_of_a_whole_run(self):
        arguments = [*SWEEP, *impl("log_4_steps_off")]
        self.submit("the results", *arguments, status=1)
        whole = without_times(self.json("run", *arguments, status=1))
        self.assertEqual(without_times(json.loads(self.read("the results/record.json"))), whole)
        self.submit("the results", *SWEEP, status=2)

    def test_a_sound_function_passes(self):
        self.assertIn("PASS: 1 pass", self.submit("results", *SWEEP).stdout)

    def test_a_shard_that_cannot_run_is_no_pass(self):
        self.submit("results", *SWEEP, "--nvrtc", "gone", status=3)
        self.assertIn("--nvrtc gone", self.read("results/shard-2.log"))


class Workflow(ProgramTest):
    TEXT = (EXAMPLES / "github-actions/ulpgate.yml").read_text()

    def test_actionlint_accepts_it(self):
        self.call(["actionlint", self.write("sound.yml", self.TEXT)])
        faulty = self.TEXT.replace("matrix.shard", "matrix.part")
        self.call(["actionlint", self.write("faulty.yml", faulty)], status=1)

    def step(self, job, name, status=0, **variables):
        steps = yaml.safe_load(self.TEXT)["jobs"][job]["steps"]
        (script,) = (step["run"] for step in steps if step.get("name") == name)
        settings = [f"{key}={value}" for key, value in variables.items()]
        return self.call(["env", *settings, "bash", "-eo", "pipefail", "-c", script], status)

    def test_its_commands_gate(self):
        self.call([ROOT / "cmake/bundle.sh", BUILD / "ulpgate", "bundle"])
        self.call(["tar", "-cf", "bundle.tar", "--remove-files", "bundle"])
        (self.folder / "cuda").symlink_to(self.call(["locate_nvrtc"]).stdout.splitlines()[0])
        merge = ["gate", "Merge the shards"]
        for symbol, status in [("sound_log", 0), ("log_4_steps_off", 1)]:
            options = " ".join(SWEEP + impl(symbol))
            for shard in (1, 2):
                self.step("shard", "Run a shard", SHARD=shard, SHARDS=2, OPTIONS=options)
            self.step(*merge, status, GITHUB_STEP_SUMMARY=f"{symbol}.md")
        self.assertIn("ulpgate eval", self.read("log_4_steps_off.md"))
        (self.folder / "shard-2.json").unlink()
        self.step(*merge, 2, GITHUB_STEP_SUMMARY="lost.md")
