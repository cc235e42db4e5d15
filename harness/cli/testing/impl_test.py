"""Tests of --impl with PTX, of --bound, and of what a record says of them."""

import json
import shutil

from program import BUILD, HERE, LOG, ProgramTest, impl

SQRT = "math/f32/sqrt"
PTX = (HERE / "functions.ptx").read_text()
TRUNCATED = ["--impl", "f.ptx:sqrt$truncated"]


class Ptx(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("f.ptx", PTX)

    def test_passes_scalars_structs_and_pointers(self):
        for case, symbol, *options in [
            (SQRT, "sqrtf"),
            (SQRT, "sqrt_of_struct"),
            ("math/f64/isnan", "is_nan"),
            ("math/f32/modf", "modf_positive", "--range", "0:1e30"),
        ]:
            with self.subTest(symbol=symbol):
                found = self.case("run", case, "--impl", f"f.ptx:{symbol}", *options)
                self.assertEqual(found["digest"], self.case("run", case, *options)["digest"])

    def test_a_fault_fails_in_each_mode(self):
        record = self.json("run", SQRT, *TRUNCATED, "--mode", "default,unoptimized", status=1)
        self.assertEqual([case["verdict"] for case in record["cases"]], ["fail", "fail"])
        self.ulpgate("eval", SQRT, "5", *TRUNCATED, "--mode", "literal", status=1)

    def test_takes_windows_line_ends_and_a_terminator(self):
        self.write("F.PTX", "\ufeff" + PTX.replace("\n", "\r\n") + "// end\0")
        self.ulpgate("run", SQRT, "--impl", "F.PTX:sqrtf")

    def test_the_driver_assembles_it(self):
        def on_cuda(symbol, status):
            command = f"ulpgate run {SQRT} --device cuda --impl f.ptx:{symbol} --json -".split()
            return self.call(["env", f"LD_LIBRARY_PATH={BUILD}/test-driver", *command], status)

        self.assertEqual(json.loads(on_cuda("sqrtf", 0).stdout)["environment"]["code_path"], "jit")
        on_cuda("sqrt$truncated", 1)
        self.write("f.ptx", PTX.replace("sqrt.rn", "sqr.rn"))
        self.assertIn("CUDA_ERROR_INVALID_PTX", on_cuda("sqrtf", 2).stderr)

    def test_a_bad_file_is_refused_with_its_line(self):
        for message, text in [
            ("f.ptx:1: expected .version", ""),
            ("f.ptx:2: ", PTX.replace("6.0", "6.0.0.0")),
            ("f.ptx:3: the PTX needs --arch sm_120", PTX.replace("sm_60", "sm_120")),
            ("f.ptx:4: expected .address_size 64", PTX.replace("size 64", "size 32")),
            ("f.ptx:6: this brace is never closed", PTX[: PTX.index("st.param")]),
            ("f.ptx:5: the file ends without defining sqrtf", PTX[: PTX.index(".visible")]),
            ("f.ptx:6: x is neither a scalar", PTX.replace(".b32 x", ".b16 x")),
            ("f.ptx:9: ", PTX.replace("sqrt.rn", "sqr.rn")),
            ("f.ptx:9: ", PTX.replace("%f, %f;", "%f %f;")),
            ("f.ptx:9: not UTF-8", PTX.replace("sqrt.rn", "\0")),
            ("f.ptx:52: __nv_f is declared but not defined", PTX + ".extern .func __nv_f();"),
            ("f.ptx:52: the file is larger than the limit", PTX + " " * (16 << 20)),
        ]:
            with self.subTest(message=message):
                self.refused(message, "run", SQRT, "--impl", self.write("f.ptx", text) + ":sqrtf")

    def test_a_function_that_does_not_fit_is_refused(self):
        for message, case, symbol in [
            ("f.ptx:6: sqrtf is (32 bits) -> 32 bits, which does not", "math/f64/sqrt", "sqrtf"),
            ("f.ptx:6: ", "math/f32/pow", "sqrtf"),
            ("f.ptx:49: kernel is a kernel", SQRT, "kernel"),
            ("it has modf_positive, is_nan", SQRT, "modf"),
        ]:
            with self.subTest(message=message):
                self.refused(message, "run", case, "--impl", f"f.ptx:{symbol}")


class StatedBounds(ProgramTest):
    def test_it_can_be_looser_or_tighter(self):
        for symbol, bound, status in [
            ("log_4_steps_off", "5steps", 0),
            ("log_4_steps_off", "3 steps", 1),
            ("log_4_steps_off", "1ulp, 2e-6absolute", 0),
            ("log_4_steps_off", "1e-6relative", 0),
            ("log_wrong_nan", "1e30ulp", 1),
            ("sound_log", "0.6ulp", 1),
        ]:
            with self.subTest(bound=bound):
                self.ulpgate("run", LOG, *impl(symbol), "--bound", bound, status=status)

    def test_the_record_and_the_replay_carry_it(self):
        options = [*impl("sound_log"), "--bound", "0.6 ulp", "--json", "r.json"]
        output = self.ulpgate("run", LOG, *options, status=1).stdout
        record = json.loads(self.read("r.json"))
        self.assertEqual(record["environment"]["bound"], "0.6 ulp")
        self.assertEqual(record["cases"][0]["source"], "stated with --bound")
        self.call(output.split("  replay")[1].splitlines()[0], status=1, shell=True)

    def test_refusals(self):
        self.refused("--bound needs --impl", "run", LOG, "--bound", "9ulp")
        for bound in ("2", "ulp", "-1ulp", "infulp", "nan ulp", "1ulp,", "1ulp,2ulp", "1,5ulp"):
            with self.subTest(bound=bound):
                self.refused("is not a bound", "run", LOG, *impl("sound_log"), f"--bound={bound}")


class Digests(ProgramTest):
    def shard(self, number):
        options = ["--impl", "main.cu:sound_log", "--shard", f"{number}/2"]
        self.ulpgate("run", LOG, "--depth", "deep", "--range", "1:1.01", *options, "--json", number)

    def test_merge_refuses_shards_of_different_code(self):
        self.write("main.cu", '#include "functions.cu"')
        self.shard("1")
        self.shard("2")
        self.ulpgate("merge", "1", "2")
        self.write("functions.cu", self.read("functions.cu").replace("logf(x)", "logf(x + 0)"))
        self.shard("2")
        self.refused("different code", "merge", "1", "2")

    def test_moving_the_files_does_not_change_it(self):
        self.write("main.cu", '#include "functions.cu"')
        shutil.copytree(self.folder, self.folder / "moved", ignore=lambda *_: ["moved"])
        here, moved = (
            self.json("eval", LOG, "2", "--impl", f"{path}:sound_log")["environment"]
            for path in ("main.cu", "moved/main.cu")
        )
        self.assertEqual(here["implementation_digest"], moved["implementation_digest"])
