"""Tests of list, run, eval and devices, and of the GoogleTest program."""

import json
import os
import resource
import signal

from program import LOG, ProgramTest, impl


class Mutants(ProgramTest):
    def test_each_fault_fails_and_its_twin_passes(self):
        for case, sound, faulty, special in [
            (LOG, "sound_log", "log_4_steps_off", ""),
            (LOG, "sound_log", "log_wrong_nan", "NaN"),
            ("math/f32/sin", "sound_sin", "sin_wrong_zero", "sign of zero"),
            ("math/f32/pow", "user::sound_pow", "user::pow_zero_zero", ""),
            (
                "regression/f32/pow_zero_zero",
                "user::sound_pow",
                "user::pow_zero_zero",
                "",
            ),
        ]:
            with self.subTest(case=case, fault=faulty):
                self.assertEqual(self.case("run", case, *impl(sound))["verdict"], "pass")
                found = self.case("run", case, *impl(faulty), status=1)
                self.assertEqual(found["verdict"], "fail")
                self.assertEqual(found["worst"]["wrong_special"], special)

    def test_a_failure_prints_a_command_that_replays_it(self):
        name = self.write("it's $my file.cu", self.read("functions.cu"))
        options = ["--impl", f"{name}:log_wrong_nan", "--arch", "sm_80"]
        lines = self.ulpgate("run", LOG, *options, status=1).stdout.splitlines()
        self.assertRegex(lines[-1], r"^FAIL: 1 fail, on cpu .*sm_80, NVRTC \d")
        detail = [line for line in lines if line.startswith("  ")]
        fields = [line.split()[0] for line in detail]
        self.assertEqual(fields, ["input", "got", "want", "error", "bound", "source", "replay"])
        self.assertEqual(detail[1].split(), ["got", "0", "0x0p+0", "0x00000000"])
        replayed = self.call(detail[-1].split(maxsplit=1)[1], status=1, shell=True)
        self.assertEqual(replayed.stdout.splitlines()[1:], [*detail, lines[-1]])


class Expectations(ProgramTest):
    def verdict(self, symbol, limits, status):
        self.write(
            "x.toml",
            f'\ufeff[[expect]]\r\nselector = "logf"\r\nreason = "r"\r\n{limits}',
        )
        return self.case("run", LOG, "--expect", "x.toml", *impl(symbol), status=status)["verdict"]

    def test_a_known_failure_is_accepted_and_an_unexpected_pass_is_not(self):
        self.assertEqual(self.verdict("log_4_steps_off", "max_steps = 5", 0), "xfail")
        self.assertEqual(self.verdict("sound_log", "max_steps = 5", 1), "xpass")
        self.assertEqual(self.verdict("sound_log", 'max_steps = 5\ndepth = "deep"', 0), "pass")

    def test_an_entry_cannot_hide_another_failure(self):
        for symbol, more in [
            ("log_40_steps_off", ""),
            ("log_wrong_nan", ""),
            ("log_4_steps_off", "max_failed = 1"),
            ("log_4_steps_off", "where = { low = 4, high = 5 }"),
            ("log_4_steps_off", 'device = "cuda"'),
            ("log_4_steps_off", 'toolkit = "..11"'),
        ]:
            with self.subTest(symbol=symbol, more=more):
                self.assertEqual(self.verdict(symbol, f"max_steps = 5\n{more}", 1), "fail")

    def test_one_input_that_passes_is_no_unexpected_pass(self):
        self.write("x.toml", '[[expect]]\nselector = "logf"\nreason = "r"\nmax_steps = 5')
        options = ["--expect", "x.toml", *impl("log_4_steps_off")]
        self.assertEqual(self.case("eval", LOG, "2", *options)["verdict"], "pass")
        self.assertEqual(self.case("eval", LOG, "5", *options)["verdict"], "xfail")

    def test_triage_drafts_what_covers_the_failures_and_no_more(self):
        for symbol in ("log_wrong_nan", "log_4_steps_off"):
            self.ulpgate("run", LOG, *impl(symbol), "--json", "r.json", status=1)
            self.ulpgate("triage", "r.json", "--output", f"{symbol}.toml")
            run = ["run", LOG, "--expect", f"{symbol}.toml"]
            self.assertEqual(self.case(*run, *impl(symbol))["verdict"], "xfail")
            self.assertEqual(
                self.case(*run, *impl("log_40_steps_off"), status=1)["verdict"], "fail"
            )
        self.refused("exists", "triage", "r.json", "--output", "log_wrong_nan.toml")

    def test_an_entry_for_no_case_is_reported(self):
        self.write("x.toml", '\n[[expect]]\nselector = "gone"\nreason = "r"\nmax_steps = 5')
        done = self.ulpgate("run", LOG, "--expect", "x.toml")
        self.assertIn("x.toml:2: 'gone' matches no case", done.stderr)


class Commands(ProgramTest):
    def test_list_matches_ids_and_spellings_exactly(self):
        for selector in (LOG, "logf"):
            self.assertEqual(self.case("list", selector)["id"], LOG)
        self.assertRegex(self.ulpgate("list", LOG).stdout, r"logf\(f32\) -> f32 +1 step +\[.+\]")

    def test_version_and_devices(self):
        self.assertRegex(self.ulpgate("--version").stdout, r"^ulpgate \d+\.\d+\.\d+\n$")
        cpu = self.json("devices")["devices"][0]
        self.assertEqual((cpu["device"], cpu["usable"]), ("cpu", True))

    def test_eval_takes_every_spelling_of_a_negative_number(self):
        for text in ("-0.5", "-.5", "-5e-1", "-0x1p-1", "0xbf000000"):
            worst = self.case("eval", "powf", text, "-3")["worst"]
            self.assertEqual((worst["inputs"], worst["got"]), (["-0x1p-1", "-0x1.8p+1"], "-0x1p+3"))
        self.assertEqual(self.case("eval", "expf", "-inf")["worst"]["got"], "0x0p+0")
        self.assertEqual(self.case("eval", "expf", "-nan")["worst"]["want"], "nan")

    def test_only_the_seed_changes_the_results(self):
        def outcome(*options):
            return {**self.case("run", LOG, *options), "seconds": 0}

        usual = outcome()
        self.assertEqual(outcome("--threads", "1", "--judge", "mpfr", "--mode", "default"), usual)
        self.assertNotEqual(outcome("--seed", "7")["digest"], usual["digest"])

    def test_range_and_inputs_choose_what_is_checked(self):
        found = self.case("run", "sinf", "--range", "-0x1.001p0:-1", "--depth", "exhaustive")
        self.assertEqual((found["checked"], found["coverage"]), (2049, "exhaustive"))
        self.write("in.csv", "\ufeffx\r\n2\r\n0x1.4p2\r\n0x41100000")
        found = self.case("run", LOG, "--inputs", "in.csv", *impl("log_4_steps_off"), status=1)
        self.assertEqual((found["checked"], found["failed"]), (3, 1))
        self.assertEqual(found["worst"]["inputs"], ["0x1.4p+2"])

    def test_a_kernel_that_faults_could_not_run(self):
        found = self.case("run", LOG, *impl("log_traps"), status=3)
        self.assertEqual(found["verdict"], "error")
        self.assertIn("trap", found["reason"])
        self.ulpgate("run", LOG, "--device", "cuda:99", status=3)


class Refusals(ProgramTest):
    def test_bad_usage(self):
        for message, *arguments in [
            ("unknown command 'rnu'", "rnu"),
            ("--nope", "run", "--nope"),
            (LOG, "run", "math/f32/lgo"),
            ("--depth: unknown depth", "run", "--depth", "all"),
            ("--mode: unknown mode", "run", "--mode", "default,x"),
            ("--seed: '-1'", "run", "--seed", "-1"),
            ("--threads: '99999'", "run", "--threads", "99999"),
            ("--baseline: the value is empty", "run", "--baseline", ""),
            ("need --baseline", "run", "--bit-for-bit"),
            ("not LO:HI", "run", "--range", "1"),
            ("not I/N", "run", "--shard", "0/2"),
            ("range", "run", LOG, "--range", "2:1"),
            ("not FILE:SYMBOL", "run", "--impl", "functions.cu"),
            ("unknown device", "run", "--device", "gpu"),
            ("expected 2 values, found 1", "eval", "powf", "1"),
            ("'one' is not a number", "eval", "logf", "one"),
            ("eval takes one", "eval", "math/f32", "1"),
        ]:
            with self.subTest(arguments=arguments):
                self.refused(message, *arguments)

    def test_bad_files(self):
        self.write("bad.toml", '[[expect]]\nselector = "logf"\nreason = "r"\nmax_step = 1\n')
        self.write("bad.cu", "\nnot code")
        self.write("bad.txt", "1\n2\nthree\n")
        self.write("big.toml", "# padding\n" * 900_000)
        (self.folder / "wide.txt").write_text("1\n", encoding="utf-16")
        for message, *arguments in [
            ("bad.toml:4: unknown key", "--expect", "bad.toml"),
            ("larger than the limit of 8 MiB", "--expect", "big.toml"),
            ("cannot read 'none.toml'", "--expect", "none.toml"),
            ("cannot read '.'", "--baseline", "."),
            ("bad.txt:3: 'three'", "--inputs", "bad.txt"),
            ("wide.txt:1: not UTF-8", "--inputs", "wide.txt"),
            ("bad.cu(2)", "--impl", "bad.cu:f"),
            ("none.cu", "--impl", "none.cu:f"),
            ("no_such_symbol", *impl("no_such_symbol")),
        ]:
            with self.subTest(arguments=arguments):
                self.refused(message, "run", LOG, *arguments)

    def test_a_recording_that_would_overflow_the_stack(self):
        for opener in ("81", "7f"):
            repeated_131072_times = bytes.fromhex(f"28b52ffd a0 00000200 030010 {opener}")
            (self.folder / "recording.zst.1").write_bytes(repeated_131072_times)
            self.refused("nested too deeply", "calibrate", "fit", "--dir", ".")

    def test_a_bad_output_is_refused_before_the_run(self):
        for message, *arguments in [
            ("cannot write 'none/r.json'", "--json", "none/r.json"),
            ("cannot write '.'", "--html", "."),
            ("cannot both go to", "--json", "-", "--csv", "-"),
            ("is an input", "--json", "./functions.cu", *impl("sound_log")),
        ]:
            with self.subTest(arguments=arguments):
                done = self.refused(message, "run", "--depth", "exhaustive", *arguments)
                self.assertEqual(done.stdout, "")

    def test_a_write_that_fails_leaves_the_old_file_and_the_other_reports(self):
        def limit_files():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

        self.write("r.json", "old")
        command = f"ulpgate run {LOG} --device cpu --json r.json --csv r.csv".split()
        done = self.call(command, status=2, preexec_fn=limit_files)
        self.assertIn("cannot write 'r.json'", done.stderr)
        self.assertEqual(self.read("r.json"), "old")
        self.assertEqual(sorted(os.listdir(self.folder)), ["functions.cu", "r.csv", "r.json"])


class GoogleTestProgram(ProgramTest):
    def gtest(self, pattern, *options, status):
        command = [
            "ulpgate_gtest",
            "--device",
            "cpu",
            f"--gtest_filter={pattern}",
            *options,
        ]
        return self.call(command, status).stdout

    def test_has_one_test_for_each_case(self):
        self.gtest("*", "--gtest_list_tests", "--gtest_output=json:t.json", status=0)
        self.assertEqual(json.loads(self.read("t.json"))["tests"], len(self.json("list")["cases"]))

    def test_has_the_exit_statuses_of_run(self):
        self.assertIn("PASS: 2 pass, on cpu", self.gtest("math/f32.log:math/f64.log", status=0))
        failure = self.gtest("math/f32.log", *impl("log_4_steps_off"), status=1)
        self.assertIn(f"ulpgate eval {LOG} ", failure)
        self.gtest("math/f32.lgo", status=2)
        self.gtest("math/f32.log", *impl("log_traps"), status=3)


class OwnFunction(ProgramTest):
    def test_a_builtin_cannot_stand_in_for_it(self):
        self.write("mine.cu", "namespace mine { __device__ float tanh(float) { return 0; } }")
        self.refused("a function of that name", "run", "tanhf", "--impl", "mine.cu:tanh")
        self.ulpgate("run", "tanhf", "--impl", "mine.cu:mine::tanh", status=1)

    def test_nor_can_one_from_the_headers_of_a_later_case(self):
        self.write("mine.cu", "__device__ float hexp(float x) { return expf(x); }")
        arguments = ["run", "math/f32/exp", "--impl", "mine.cu:hexp"]
        self.ulpgate(*arguments)
        self.refused("a function of that name", *arguments, "math/f16/exp")
