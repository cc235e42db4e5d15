"""Compiles Numba's functions to PTX in ./ptx, and has ulpgate judge each. No GPU is needed.

Other arguments, such as --device cpu, go to `ulpgate run`.
"""

import argparse
import subprocess
import sys
from fnmatch import fnmatch
from pathlib import Path

from functions import CASES, Case
from numba import cuda

EXPECTATIONS = Path(__file__).with_name("expectations.toml")


def run(case: Case, options: list[str]) -> int:
    name = case.id.replace("/", "_")
    ptx, _ = cuda.compile_ptx(
        case.function, case.signature, device=True, cc=(7, 5), abi="c", abi_info={"abi_name": name}
    )
    path = Path("ptx", f"{name}.ptx")
    path.parent.mkdir(exist_ok=True)
    path.write_text(ptx)
    command = ["ulpgate", "run", case.id, f"--impl={path}:{name}", f"--expect={EXPECTATIONS}"]
    command += [f"--json={path.with_suffix('.json')}", *options]
    done = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
    print(done.stdout if done.returncode else f"{case.id:24} {done.stdout.splitlines()[-1]}")
    return done.returncode


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--only", default="*", metavar="GLOB", help="such as 'warp/*'")
    arguments, options = parser.parse_known_args()
    statuses = [run(case, options) for case in CASES if fnmatch(case.id, arguments.only)]
    if not statuses:
        parser.error(f"no case matches {arguments.only}")
    print(f"{len(statuses) - statuses.count(0)} of {len(statuses)} cases did not conform")
    return max(status if status >= 0 else 3 for status in statuses)


if __name__ == "__main__":
    sys.exit(main())
