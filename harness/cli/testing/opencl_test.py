"""Tests of the opencl device, on PoCL. Its compiler is slow, so each test takes few cases."""

import json
import os
import sys
from unittest import mock

from program import BUILD, LOG, ROOT, ProgramTest

SQRT, FLOOR, MULTIPLY = "math/f32/sqrt", "math/f32/floor", "math/f32/mul"


def redefine(**bodies):
    """Source that replaces built-in functions of (x), or of (x, y) if the body names y."""
    return "".join(
        f"#undef {name}\n#define {name}({'x, y' if '(y)' in body else 'x'}) {body}\n"
        for name, body in bodies.items()
    )


# PoCL 3.1 has no sub-groups. These have 16 lanes, and read each other's values from memory.
SUB_GROUPS = """
#define LANE (get_local_id(0) % 16)
#define SIZE min(16U, (uint)(get_local_size(0) - get_local_id(0) + LANE))
#define AT(lane) ulpgate_column_0[ulpgate_item - LANE + (uint)(lane) % SIZE]
#define get_sub_group_id() (get_local_id(0) / 16)
#define get_sub_group_local_id() LANE
#define get_sub_group_size() SIZE
#define VOTES ({ uint v = 0; for (uint i = 0; i < SIZE; ++i) v |= (AT(i) != 0) << i; v; })
"""
SUB_GROUP_FUNCTIONS = {
    "sub_group_any": "VOTES",
    "sub_group_all": "(VOTES == (1U << SIZE) - 1)",
    "sub_group_ballot": "(uint4)(VOTES, 0, 0, 0)",
    "sub_group_shuffle": "AT(y)",
    "sub_group_shuffle_xor": "AT(LANE ^ (y))",
    "sub_group_shuffle_up": "AT(LANE - (y))",
    "sub_group_shuffle_down": "AT(LANE + (y))",
}


class OpenclTest(ProgramTest):
    def on(self, *arguments, status=0, width="1", **layer):
        """The record of a run. Keywords are the settings of harness/device/opencl/testing."""
        variables = {f"ULPGATE_TEST_{name.upper()}": value for name, value in layer.items()}
        if layer:
            variables["OPENCL_LAYERS"] = str(BUILD / "test-driver/libopencl_layer.so")
        options = ["--device", "opencl", *(["--width", width] if width else [])]
        with mock.patch.dict(os.environ, variables):
            return self.json("run", *arguments, *options, status=status)

    def verdicts(self, *arguments, **options):
        return [case["verdict"] for case in self.on(*arguments, **options)["cases"]]


class Runs(OpenclTest):
    def test_it_is_listed_but_is_not_the_default(self):
        rows = {row["device"]: row for row in self.json("devices")["devices"]}
        self.assertEqual((rows["opencl:0"]["usable"], rows["opencl:0"]["default"]), (True, False))

    def test_a_run_takes_scalars_and_vectors_and_is_its_own_baseline(self):
        record = self.on(SQRT, width=None)
        self.assertEqual([case["width"] for case in record["cases"]], [1, 4])
        self.assertEqual(record["environment"]["code_path"], "shared memory")
        self.on(SQRT, "--baseline", self.write("old.json", record), "--bit-for-bit", width=None)
        self.refused("was run on opencl", "run", SQRT, "--baseline", "old.json")

    def test_every_width_gives_the_results_of_cuda(self):
        want = self.case("run", SQRT, "--range", "0:inf")["digest"]
        for layer in ({}, {"discrete": "1"}):
            record = self.on(SQRT, "--range", "0:inf", width="1,2,3,4,8,16", **layer)
            self.assertEqual([case["digest"] for case in record["cases"]], [want] * 6)
        self.assertEqual(record["environment"]["code_path"], "copied buffers")

    def test_a_sweep_of_several_launches_counts_every_input(self):
        sweep = [SQRT, "--depth", "exhaustive", "--range", "1:1.5"]
        (case,) = self.on(*sweep, width="3")["cases"]
        self.assertEqual((case["checked"], case["incorrectly_rounded"]), (2**22 + 1, 0))

    def test_each_shape_of_function_passes(self):
        shapes = ["math/f64/remquo", "math/f64/less", "math/f32/ilogb"]
        shapes += ["convert/f32/u8_sat_rn", "integer/i8_u8/upsample", "rounded/f32/div_rn"]
        self.assertEqual(self.verdicts(*shapes, width="3"), ["pass"] * len(shapes))

    def test_every_mode_passes_and_both_judges_agree(self):
        modes = ["--mode", "default,ftz,fast-math,no-fma,unoptimized,literal"]
        screened, precise = (
            [
                {**case, "seconds": 0}
                for case in self.on(MULTIPLY, *modes, *judge, width="2")["cases"]
            ]
            for judge in ([], ["--judge", "mpfr"])
        )
        self.assertEqual([case["verdict"] for case in screened], ["pass"] * 6)
        self.assertEqual(screened, precise)

    def test_each_language_has_its_own_cases(self):
        def ids(*arguments):
            return {case["id"] for case in self.json("list", *arguments)["cases"]}

        cuda, opencl = ids("math/f32"), ids("math/f32", "--device", "opencl")
        self.assertEqual((LOG in cuda & opencl, "math/f32/j0" in cuda - opencl), (True, True))
        self.assertIn("math/f32/acospi", opencl - cuda)
        self.assertEqual(ids("logf", "--device", "opencl"), {LOG})
        self.assertEqual(self.on("math/f32/j0", status=3)["cases"][0]["reason"], "only CUDA has it")
        self.assertEqual(self.case("run", "half_exp", status=3)["reason"], "only OpenCL has it")

    def test_refusals(self):
        self.write("f.cl", "float f(float x) { return y; }")
        opencl = ["run", LOG, "--device", "opencl"]
        self.refused("unknown width '5'", *opencl, "--width", "4,5")
        self.refused("unknown width ''", *opencl, "--width", "4,")
        self.refused("--arch is for CUDA", *opencl, "--arch", "sm_90")
        self.refused("takes a .cl file", *opencl, "--impl", "functions.cu:sound_log")
        self.refused("f.cl:1:", *opencl, "--impl", "f.cl:f")
        self.refused("needs --device opencl", "run", LOG, "--impl", "f.cl:f")
        self.refused("--width needs the opencl device", "run", LOG, "--width", "4")
        self.refused("unknown device", "run", LOG, "--device", "opencl:x")
        self.assertIn("no opencl:99", self.ulpgate(*opencl[:-1], "opencl:99", status=3).stderr)
        with mock.patch.dict(os.environ, OCL_ICD_VENDORS=str(self.folder)):
            self.assertIn("no OpenCL driver", self.ulpgate(*opencl, status=3).stderr)

    def test_the_comparison_with_the_cts_reports_both_sides(self):
        name = self.on(SQRT)["environment"]["device_name"]
        report = f"\tDevice Name: {name}\n 1: sqrt fp32 ....Wimp pass\t 0.49 @ 0x1p+3"
        (self.folder / self.write("cts", f"#!/bin/sh\necho '{report}'")).chmod(0o755)
        command = [
            sys.executable,
            ROOT / "examples/opencl-cts/compare.py",
            "./cts",
            "sqrt",
            "--trial",
        ]
        self.assertIn("| 0.49 at 8 | 0.5000 at", self.call(command).stdout)
        self.write("cts", self.read("cts").replace(name, "another"))
        self.assertIn("the CTS ran on another", self.call(command, status=1).stderr)


class Faults(OpenclTest):
    def test_a_users_function_fails_and_replays_at_its_width(self):
        self.write("part.h", "#define LAST_LANE (float4)(1, 1, 1, 1.001f)")
        self.write("f.cl", '#include "part.h"\nfloat4 f(float4 x) { return sqrt(x) * LAST_LANE; }')
        options = ["--device", "opencl", "--width", "4", "--impl", "f.cl:f", "--json", "r.json"]
        output = self.ulpgate("run", SQRT, *options, status=1).stdout
        self.assertIn(f"fail {SQRT} [width 4]", output)
        self.call(output.split("  replay")[1].splitlines()[0], status=1, shell=True)
        self.ulpgate("triage", "r.json", "--output", "known.toml")
        self.ulpgate("run", SQRT, *options, "--expect", "known.toml")
        for old, new in (("width = 4", "width = [1, 8]"), ('toolchain = "', 'toolchain = "Other')):
            other = self.write("other.toml", self.read("known.toml").replace(old, new))
            self.ulpgate("run", SQRT, *options, "--expect", other, status=1)

    def test_wrong_built_ins_fail(self):
        faults = redefine(
            isnan="-((x) != (x))",  # True is 1, not -1.
            exp2="(exp10((x) * 0.30103f) * (1 + 0x1p-23f))",  # At 0 no error is allowed.
            ilogb="convert_int2_sat(logb(x) + 1)",
        )
        for selector, value in (("isnan", "nan"), ("exp2", "0"), ("ilogb", "nan")):
            inputs = ["--inputs", self.write("inputs", value)]
            self.on(f"math/f32/{selector}", *inputs, width="2", prelude=faults, status=1)

    def test_a_wrong_sign_fails_beside_an_unbounded_value(self):
        self.write("sign.cl", "float f(float x, int* sign) { *sign = 1; return lgamma(x); }")
        inputs = ["--inputs", self.write("inputs", "-0.5"), "--impl", "sign.cl:f"]
        self.on("math/f32/lgamma_r", *inputs, width="1", status=1)

    def test_a_kernel_that_does_not_build_or_run_costs_only_its_case(self):
        for reason, body in [
            ("no_such_thing", "no_such_thing"),
            ("signal", '(_Pragma("clang __debug crash") x)'),
            ("signal", "(*(volatile global float*)8 = (x))"),
        ]:
            with self.subTest(body=body):
                floor, root = self.on(FLOOR, SQRT, prelude=redefine(floor=body), status=3)["cases"]
                self.assertEqual((floor["verdict"], root["verdict"]), ("error", "pass"))
                self.assertIn(reason, floor["reason"])

    def test_a_result_that_is_not_written_is_an_error(self):
        self.write("f.cl", "float f(float x, float* whole) { return x; }")
        for layer in ({}, {"discrete": "1"}):
            (case,) = self.on("math/f32/modf", "--impl", "f.cl:f", status=3, **layer)["cases"]
            self.assertIn("did not write", case["reason"])


class Capabilities(OpenclTest):
    def test_only_a_device_without_subnormals_may_flush(self):
        flushing = redefine(fabs="(isnormal(x) || !isfinite(x) ? copysign(x, 1.0f) : 0.0f)")
        flushing += redefine(cbrt="(isnormal(x) ? rootn(x, 3) : (x) == 0 || !isfinite(x) ? x : 0)")
        flushing += redefine(fmin="-fmax(-FLUSHED(x), -FLUSHED(y))")
        flushing += "#define FLUSHED(x) (isnormal(x) || !isfinite(x) || (x) == 0 ? (x) : 0.0f)"
        cases = ["math/f32/cbrt", "math/f32/fabs", "math/f32/fmin"]
        self.assertEqual(self.verdicts(*cases, prelude=flushing, status=1), ["fail"] * 3)
        self.assertEqual(self.verdicts(*cases, prelude=flushing, flushes="1"), ["pass"] * 3)

    def test_what_the_device_lacks_is_skipped(self):
        cases = ["math/f16/sqrt", "math/f64/sqrt", "rounded/f32/sqrt_rn", "warp/i32/any"]
        record = self.on(*cases, extensions="none", flushes="1", status=3)
        self.assertEqual(
            [case["reason"].split()[-1] for case in record["cases"]],
            [
                "cl_khr_fp16",
                "cl_khr_fp64",
                "-cl-fp32-correctly-rounded-divide-sqrt",
                "cl_khr_subgroups",
            ],
        )

    def test_sub_groups_are_judged_as_the_device_divides_them(self):
        extensions = "cl_khr_subgroups cl_khr_subgroup_ballot cl_khr_subgroup_shuffle"
        extensions += " cl_khr_subgroup_shuffle_relative"
        sound = SUB_GROUPS + redefine(**SUB_GROUP_FUNCTIONS)
        cases = list(SUB_GROUP_FUNCTIONS)
        cases = [
            f"warp/i32/{name.removeprefix('sub_group_').replace('shuffle', 'shfl')}"
            for name in cases
        ]
        self.assertEqual(self.verdicts(*cases, extensions=extensions, prelude=sound), ["pass"] * 7)
        faulty = sound + redefine(sub_group_any="(VOTES & 0x7fff)", sub_group_shuffle="AT((y) & 7)")
        cases = ["warp/i32/any", "warp/i32/shfl"]
        self.assertEqual(
            self.verdicts(*cases, extensions=extensions, prelude=faulty, status=1), ["fail"] * 2
        )


class FullOpencl(OpenclTest):
    def test_a_kernel_that_hangs_costs_only_its_case(self):
        endless = redefine(floor="({ while (*(volatile global uchar*)ulpgate_memory != 1) {} x; })")
        with mock.patch.dict(os.environ, ULPGATE_OPENCL_TIMEOUT="5"):
            floor, root = self.on(FLOOR, SQRT, prelude=endless, status=3)["cases"]
        self.assertEqual((floor["verdict"], root["verdict"]), ("error", "pass"))
        self.assertIn("did not finish within", floor["reason"])

    def test_the_whole_catalog_conforms_or_is_expected_not_to(self):
        self.call(["ulpgate", "run", "--device", "opencl", "--json", "r.json"], timeout=3600)
        verdicts = [case["verdict"] for case in json.loads(self.read("r.json"))["cases"]]
        self.assertGreater(verdicts.count("pass"), 1300)
