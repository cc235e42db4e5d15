"""Runs libFuzzer on each parser, ULPGATE_FUZZ_RUNS times. `./dev test --full fuzz` runs it."""

import os
import re
import struct

from program import HERE, LOG, ROOT, ProgramTest, impl

FUZZING = ROOT / "build-fuzz"
RUNS = int(os.environ.get("ULPGATE_FUZZ_RUNS", "10000"))
EXECUTOR = ROOT / "harness/device/cpu"


def cbor(value):
    def head(kind, number):
        if number < 24:
            return bytes([kind << 5 | number])
        return struct.pack(">BI", kind << 5 | 26, number)

    if isinstance(value, bool):
        return head(7, 20 + value)
    if isinstance(value, int):
        return head(0, value)
    if isinstance(value, bytes):
        return head(2, len(value)) + value
    if isinstance(value, str):
        return head(3, len(value)) + value.encode()
    if isinstance(value, list):
        return head(4, len(value)) + b"".join(map(cbor, value))
    return head(5, len(value)) + b"".join(cbor(key) + cbor(item) for key, item in value.items())


class Fuzz(ProgramTest):
    def fuzz(self, target, *seeds):
        """What it learns is kept for the next run, and an input that breaks it is saved."""
        corpus = FUZZING / "corpus" / target
        corpus.mkdir(parents=True, exist_ok=True)
        for number, seed in enumerate(seeds):
            (corpus / f"seed-{number}").write_bytes(seed.encode() if type(seed) is str else seed)
        limits = [f"-runs={RUNS}", "-timeout=60", f"-artifact_prefix={FUZZING}/"]
        command = ["env", f"ULPGATE_FUZZ={target}", FUZZING / "fuzzer", corpus, *limits]
        done = self.call(
            [*command, "-verbosity=0", "-print_funcs=0", "-print_final_stats=1"], timeout=None
        )
        runs = int(re.search(r"number_of_executed_units: (\d+)", done.stderr)[1])
        self.assertGreaterEqual(runs, RUNS)

    def test_instructions(self):
        tests = "".join(path.read_text() for path in EXECUTOR.glob("*_test.cpp"))
        self.fuzz("instructions", *sorted(set(re.findall(r'"([^"\n]*%[^"\n]*;)"', tests))))

    def test_ptx(self):
        kernel = """.version 8.0 .target sm_90, debug .address_size 64 .file 1 "a.cu"
            .const .align 4 .b32 table[2] = {1, 0f3f800000};
            .global .u64 pointers[] = {generic(table) + 4, f};
            .func (.param .b32 r) f(.param .align 8 .b8 x[8]) { st.param.b32 [r], 1; ret; }
            .entry k(.param .u64 a, .param .u64 b, .param .u64 c, .param .u64 d, .param .u32 n) {
              .reg .b64 %rd<2>; .reg .b32 %r; .shared .b8 s[64]; .local .v2 .b32 l; .loc 1 2 3
              ld.global.u64 %rd0, [pointers + 8]; ld.const.b32 %r, [table];
              { .param .align 8 .b8 x[8]; .param .b32 r; p: .callprototype _ ();
                call (r), %rd0, (x), p; call.uni (r), f, (x); }
              targets: .branchtargets one, two; brx.idx %r, targets;
              one: st.shared.b32 [s + 4], %r; two: bar.sync 0; ret; }
            .section .debug_info { .b8 1 }"""
        self.fuzz("ptx", kernel, (HERE / "functions.ptx").read_text().replace("sqrtf", "f"))

    def test_inputs(self):
        self.fuzz("inputs", "x\n1.5 # c\n-snan\r\n0x1p-3", 'n;x\r1;"2,5"\r-3;inf', "1,2\n3\t#N/A")

    def test_numbers(self):
        self.fuzz("numbers", "-1.5e-40", "0x1.8p3", "0x7fc00001", "-inf", "nan", "2147483647", "1")

    def test_profile(self):
        self.fuzz("profile", (EXECUTOR / "sfu/nominal.sfu").read_text())

    def test_recording(self):
        card = {"card": "c", "driver": "d", "toolchain": "t", "architecture": 90, "hardware": True}
        form = {"form": "ex2.approx.ftz.f32"}
        zstd_of_8_bytes = bytes.fromhex("28b52ffd 2008 410000") + bytes(range(8))
        track = {**form, "count": 2, "row": 0, "ramps": [[1, 1]], "results": zstd_of_8_bytes}
        check = {**form, "checked": 2, "mismatches": 1, "error": "", "digests": [7]}
        checks = [{**check, "samples": [[[1], 2, 3]]}]
        self.fuzz(
            "recording",
            cbor({"format": 1, **card, "tracks": [track]}),
            cbor({"format": 1, **card, "input_bits": 8, "checks": checks}),
        )

    def test_record(self):
        one_input = ["eval", LOG, "5", "--json", "-"]
        self.fuzz(
            "record",
            self.ulpgate(*one_input, *impl("log_4_steps_off"), status=1).stdout,
            self.ulpgate("eval", "math/i32_f32/jn", "2", "0", "--json", "-").stdout,
        )

    def test_expectations(self):
        entries = (ROOT / "suites/expectations.toml").read_text().split("\n\n")
        self.fuzz("expectations", *entries)
