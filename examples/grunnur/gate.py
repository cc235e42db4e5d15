"""Has Grunnur write its pow and polar as OpenCL C in ./generated, and has ulpgate judge each.

Other arguments, such as --depth deep or --device opencl:1, go to `ulpgate run`.
"""

import subprocess
import sys
from pathlib import Path

from grunnur import Module, functions

# Grunnur has no public way to get source without compiling it.
from grunnur._adapter_opencl import OclContextAdapter
from grunnur._modules import render_with_modules

EXPECTATIONS = Path(__file__).with_name("expectations.toml")

# A complex power with an int exponent n is left out: it loops |n| times, and n goes up to 2^31.
CASES: dict[str, Module] = {
    "math/f32/pow": functions.pow("float32"),
    "math/f64/pow": functions.pow("float64"),
    "math/f32_i32/pown": functions.pow("float32", "int32"),
    "regression/f32/pow_zero_zero": functions.pow("float32"),
    "complex/c64_f32/reikna_pow": functions.pow("complex64", "float32"),
    "complex/f32/reikna_polar": functions.polar("float32"),
    "complex/f64/reikna_polar": functions.polar("float64"),
}


def run(case: str, options: list[str]) -> int:
    module = CASES[case]
    path = Path("generated", case.replace("/", "_") + ".cl")
    path.parent.mkdir(exist_ok=True)
    source = render_with_modules("#define tested ${module}", render_globals={"module": module})
    path.write_text(OclContextAdapter.render_prelude() + source)
    command = ["ulpgate", "run", case, f"--impl={path}:tested", f"--expect={EXPECTATIONS}"]
    if not any(option.startswith("--device") for option in options):
        command += ["--device", "opencl"]
    done = subprocess.run([*command, *options], stdout=subprocess.PIPE, text=True, check=False)
    print(done.stdout if done.returncode else f"{case:30} {done.stdout.splitlines()[-1]}")
    return done.returncode if done.returncode >= 0 else 3


if __name__ == "__main__":
    statuses = [run(case, sys.argv[1:]) for case in CASES]
    print(f"{len(statuses) - statuses.count(0)} of {len(statuses)} cases did not conform")
    sys.exit(max(statuses))
