"""Compares the catalog with the device functions that the toolkit's headers declare."""

import fnmatch
import json
import os
import re
import subprocess
import tomllib
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
BUILD = Path(os.environ.get("ULPGATE_BINARY_DIR", HERE.parents[1] / "build"))
HEADERS = [
    "crt/math_functions.h",
    "crt/device_functions.h",
    "crt/device_double_functions.h",
    "crt/device_fp128_functions.h",
    "crt/sm_*_rt.h",
    "sm_*_intrinsics.h",
    "cuda_fp[468].h",
    "cuda_[bf][fp]16.h",
]
# These two declare the same names, so each needs cases of its own format.
FORMATS = {"cuda_fp16.h": r"(?<!b)f16", "cuda_bf16.h": "bf16"}
COMMENT = re.compile(r"/\*.*?\*/|//[^\n]*", re.DOTALL)
DIRECTIVE = re.compile(r"^[ \t]*#(?:.*\\\n)*.*", re.MULTILINE)
ATTRIBUTE = re.compile(
    r'"[^"\n]*"|\b(?:__attribute__|__declspec|\w*DEPRECATED\w*)\s*(?:\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\))?'
)
DECLARATION = re.compile(
    r"(?:__device__|_DECL__|__CUDA_HOSTDEVICE\w*|__cudart_builtin__|__device_builtin__)"
    r"[^;{}()]*?(operator\s*(?:[^\w\s(]+|[\w ]+)|\b\w+)\s*\("
)
DEFINITION = re.compile(r"__device__[^;{}()]*?(\w+)\s*\([^;{}]*\{")


def declared_in(text):
    code = ATTRIBUTE.sub("", DIRECTIVE.sub("", COMMENT.sub("", text)))
    return {name.strip() for name in DECLARATION.findall(code)}


def wrapper_calls():
    """By the name of each of our device functions, the names in its bodies."""
    calls = {}
    for path in HERE.parent.rglob("*.cuh"):
        code = COMMENT.sub("", path.read_text())
        for found in DEFINITION.finditer(code):
            end, depth = found.end(), 1
            while depth:
                depth += {"{": 1, "}": -1}.get(code[end], 0)
                end += 1
            calls.setdefault(found[1], set()).update(re.findall(r"\w+", code[found.end() : end]))
    return calls


def output_of(program, *arguments):
    return subprocess.check_output([BUILD / program, *arguments], text=True)


class Headers(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folders = [Path(line) for line in output_of("locate_nvrtc").splitlines()[1:]]
        paths = [path for each in folders for pattern in HEADERS for path in each.glob(pattern)]
        cls.declared = {path.name: declared_in(path.read_text()) for path in paths}
        listed = json.loads(output_of("ulpgate", "list", "--json", "-"))["cases"]
        cls.cases = [case for case in listed if not case["id"].startswith("regression/")]
        cls.calls = wrapper_calls()
        table = tomllib.loads((HERE / "headers.toml").read_text())
        cls.through, cls.excluded = table["through"], table["excluded"]

    def reached_by(self, cases):
        names = set()
        for case in cases:
            names.update(re.findall(r"\w+", case["callable"]))
            for wrapper in re.findall(r"ulpgate::(\w+)", case["callable"]):
                names |= self.calls.get(wrapper, set())
        ids = [case["id"] for case in cases]
        return names | {name for name, glob in self.through.items() if fnmatch.filter(ids, glob)}

    def uncovered(self, declared, cases):
        missing = set()
        for header, names in declared.items():
            fitting = [case for case in cases if re.search(FORMATS.get(header, ""), case["id"])]
            missing |= names - self.reached_by(fitting)
        return missing

    def unexplained(self, declared, cases):
        missing = self.uncovered(declared, cases)
        for group in self.excluded:
            for pattern in group["names"]:
                missing -= set(fnmatch.filter(missing, pattern))
        return missing

    def test_the_headers_are_read(self):
        for header, name in [
            ("math_functions.h", "erfcxf"),
            ("device_functions.h", "__vsads4"),
            ("device_double_functions.h", "__dadd_rz"),
            ("sm_61_intrinsics.h", "__dp4a"),
            ("sm_80_rt.h", "__reduce_xor_sync"),
            ("cuda_fp16.h", "operator+="),
            ("cuda_bf16.h", "h2exp10"),
            ("cuda_fp8.h", "__nv_cvt_float_to_fp8"),
        ]:
            self.assertIn(name, self.declared[header])

    def test_each_function_has_a_case_or_a_reason(self):
        self.assertEqual(sorted(self.unexplained(self.declared, self.cases)), [])

    def test_no_exclusion_names_a_function_with_a_case(self):
        covered = set().union(*self.declared.values()) - self.uncovered(self.declared, self.cases)
        for group in self.excluded:
            self.assertTrue(group["reason"])
            for pattern in group["names"]:
                self.assertEqual(fnmatch.filter(covered, pattern), [], pattern)

    def test_a_new_declaration_is_noticed(self):
        text = '/* __device__ int old(); */ __DEPRECATED__("a (b)") __device__ float\nnovel(int);'
        declared = {**self.declared, "new.h": declared_in(text)}
        self.assertEqual(self.unexplained(declared, self.cases), {"novel"})

    def test_a_lost_case_is_noticed(self):
        for lost, name in [
            ("math/f32/erfcx", "erfcxf"),
            ("math/f32/remquo", "remquof"),
            ("math/bf16/exp", "hexp"),
            ("math/f16*/operator_mul", "operator*"),
        ]:
            cases = [case for case in self.cases if not fnmatch.fnmatch(case["id"], lost)]
            self.assertEqual(self.unexplained(self.declared, cases), {name})
