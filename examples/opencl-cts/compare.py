"""Sweeps f32 functions at width 16 with OpenCL-CTS's math_brute_force and with ulpgate.

Prints both times and both largest errors. The machine should be otherwise idle.
"""

import argparse
import json
import re
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass

FUNCTIONS = ["exp", "log", "sin", "erf", "tanh", "atan"]


@dataclass
class Sweep:
    device: str
    ulp: float
    argument: float | None
    seconds: float

    def largest(self, digits: int) -> str:
        place = "" if self.argument is None else f" at {self.argument:.9g}"
        return f"{self.ulp:.{digits}f}{place}"


def timed(command: list[str]) -> tuple[str, float]:
    start = time.perf_counter()
    try:
        done = subprocess.run(command, capture_output=True, text=True, check=False)
    except OSError as error:
        sys.exit(f"{command[0]}: {error.strerror}")
    if done.returncode != 0:
        sys.exit(f"{done.stdout}{done.stderr}{' '.join(command)}: status {done.returncode}")
    return done.stdout, time.perf_counter() - start


def sweep_with_cts(program: str, function: str, *, whole: bool) -> Sweep:
    # -d and -r turn off f64 and relaxed math. On a device with f16, the CTS also sweeps that.
    output, seconds = timed([program, "-16", "-d", "-r", *([] if whole else ["-w"]), function])
    device = re.search(r"\tDevice Name: (.*)", output)
    error = re.search(r" fp32 .*pass(?:ed)?\s+([\d.]+) @ (\S+)", output)
    if not device or not error:
        sys.exit(f"{output}{program} did not report a largest error for {function}")
    return Sweep(device[1], float(error[1]), float.fromhex(error[2]), seconds)


def sweep_with_ulpgate(program: str, function: str, device: str, *, whole: bool) -> Sweep:
    command = [program, "run", f"math/f32/{function}", "--device", device, "--width", "16"]
    output, seconds = timed(
        [*command, "--depth", "exhaustive" if whole else "quick", "--json", "-"]
    )
    record = json.loads(output)
    (case,) = record["cases"]
    # A failure comes before the largest error as `worst`.
    argument = None if case["failed"] else float.fromhex(case["worst"]["inputs"][0])
    return Sweep(record["environment"]["device_name"], case["max_ulp"], argument, seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cts", help="the path of a built test_bruteforce")
    parser.add_argument("functions", nargs="*", default=FUNCTIONS, help="each of one argument")
    parser.add_argument("--ulpgate", default="ulpgate", metavar="PATH")
    parser.add_argument("--device", default="opencl", help="the one that the CTS takes")
    parser.add_argument("--trial", action="store_true", help="few inputs, to check the set-up")
    options = parser.parse_args()

    def both(function: str, *, whole: bool) -> tuple[Sweep, Sweep]:
        theirs = sweep_with_cts(options.cts, function, whole=whole)
        ours = sweep_with_ulpgate(options.ulpgate, function, options.device, whole=whole)
        if theirs.device != ours.device:
            sys.exit(f"the CTS ran on {theirs.device}, but ulpgate on {ours.device}")
        return theirs, ours

    print(
        "| Function | CTS | ulpgate | Ratio | CTS's largest error | ulpgate's |\n"
        + "|---" * 6
        + "|"
    )
    ratios = []
    for function in options.functions:
        # The short run fills the driver's cache of compiled kernels for both.
        theirs, ours = both(function, whole=False)
        if not options.trial:
            theirs, ours = both(function, whole=True)
        ratios.append(theirs.seconds / ours.seconds)
        print(
            f"| {function} | {theirs.seconds:.1f} s | {ours.seconds:.1f} s | {ratios[-1]:.1f} "
            f"| {theirs.largest(2)} | {ours.largest(4)} |",
            flush=True,
        )
    mean = statistics.geometric_mean(ratios)
    print(f"\nGeometric mean of the ratios: {mean:.2f}, on {ours.device}")
    if options.trial:
        print("This was a trial on few inputs, so its figures mean nothing.")


if __name__ == "__main__":
    main()
