"""Tests with other releases of NVRTC. `./dev test --full toolchains` runs them.

The releases are installed into ULPGATE_TOOLKITS, and kept.
"""

import os
import shutil
import unittest
from pathlib import Path

from program import LOG, ProgramTest

TOOLKITS = Path(os.environ["ULPGATE_TOOLKITS"])
# By NVRTC's version, those of the runtime's and of CCCL's headers.
WHEELS = {
    "12.0.140": ("12.0.146", "12.0.140"),
    "12.9.86": ("12.9.79", "12.9.27"),
    "13.0.88": ("13.0.96", "13.0.85"),
    "13.4.92": ("13.4.92", "13.3.4.3.1"),
}
NEED_HEADERS = ["math/f16/exp", "complex/c64/abs", "warp/i32/tile_all"]


class Toolchains(ProgramTest):
    def wheels(self, version):
        prefix = TOOLKITS / version
        if not prefix.exists():
            packages = dict(zip(["nvrtc", "runtime", "cccl"], [version, *WHEELS[version]]))
            suffix = "-cu12" if version.startswith("12.") else ""
            if not suffix:
                packages["crt"] = version
            pins = [f"nvidia-cuda-{name}{suffix}=={pin}" for name, pin in packages.items()]
            draft = TOOLKITS / "draft"
            shutil.rmtree(draft, ignore_errors=True)
            pip = ["python", "-m", "pip", "install", "--only-binary=:all:", "--no-deps"]
            self.call([*pip, "--target", draft, *pins], timeout=3600)
            draft.rename(prefix)
        return ["--nvrtc", str(prefix)]

    def conda(self, version, *more):
        prefix = TOOLKITS / f"conda-{version}"
        if not any(prefix.glob("lib/libnvrtc.so.*")):
            create = ["micromamba", "create", "--yes", "--prefix", prefix, "--override-channels"]
            self.call([*create, "-c", "conda-forge", f"cuda-nvrtc={version}", *more], timeout=3600)
        return ["--nvrtc", str(prefix)]

    def verdicts(self, *arguments):
        return {case["id"]: case["verdict"] for case in self.json("run", *arguments)["cases"]}

    def test_the_diff_of_two_releases_names_what_changed(self):
        for version in ("13.0.88", "13.4.92"):
            self.ulpgate("run", "erff", "expm1f", "logf", *self.wheels(version), "--json", version)
        cases = self.json("diff", "13.0.88", "13.4.92")["cases"]
        changes = {case["id"]: case["change"] for case in cases}
        self.assertEqual(changes[LOG], "same")
        for name in ("erf", "expm1"):
            self.assertEqual(changes[f"math/f32/{name}"], "improved")

    def test_the_whole_catalog_conforms_on_old_and_new_architectures(self):
        for version, architecture in [
            ("12.0.140", "sm_75"),
            ("12.9.86", "sm_50"),
            ("13.4.92", "sm_120"),
        ]:
            with self.subTest(version=version):
                record = self.json("run", *self.wheels(version), "--arch", architecture)
                self.assertEqual(record["environment"]["toolchain"], f"NVRTC {version}")
                self.assertGreater(sum(case["checked"] > 0 for case in record["cases"]), 1000)

    def test_each_release_has_its_own_bounds(self):
        for version, bound, source in [
            ("12.9.86", "9 steps", "the looser of"),
            ("13.0.88", "4 steps", "Programming Guide 13"),
        ]:
            found = self.case("eval", "powf", "2", "3", *self.wheels(version))
            self.assertEqual(found["bound"], bound)
            self.assertIn(source, found["source"])

    def test_a_prefix_without_headers_runs_the_cases_that_need_none(self):
        (self.folder / "lib").mkdir()
        for library in Path(self.wheels("13.4.92")[1]).glob("nvidia/cu13/lib/libnvrtc*"):
            if ".alt." not in library.name:
                shutil.copy(library, self.folder / "lib")
        found = self.verdicts(LOG, "warp/i32/shfl", *NEED_HEADERS, "--nvrtc", ".")
        skipped = dict.fromkeys(NEED_HEADERS, "skip")
        self.assertEqual(found, {LOG: "pass", "warp/i32/shfl": "pass", **skipped})
        reason = self.case("run", "math/f16/exp", "--nvrtc", ".", status=3)["reason"]
        self.assertIn("cuda_fp16.h", reason)

    @unittest.skipUnless(shutil.which("micromamba"), "conda-forge's packages need micromamba")
    def test_conda_forge(self):
        for version in ("12.6.85", "13.2.51"):
            with self.subTest(version=version):
                nvrtc = self.conda(version, "cuda-cudart-dev", "cuda-cccl")
                record = self.json("run", LOG, *NEED_HEADERS, *nvrtc)
                self.assertEqual(record["environment"]["toolchain"], f"NVRTC {version}")
                self.assertTrue(all(case["checked"] for case in record["cases"]), record)
