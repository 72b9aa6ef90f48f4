"""Times `clyde check` against Oclgrind's own tool with the same checks and build options. Usage: compare.py CLYDE"""

import math
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SOURCE = Path(__file__).resolve().parent / "kernels.cl"
ROUNDS = 5


def measure(command: list[str]) -> float:
    start = time.perf_counter()
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    elapsed = time.perf_counter() - start
    if result.returncode != 0 or result.stderr.strip():
        sys.exit(f"not clean: {' '.join(command)}\n{result.stderr}")
    return elapsed * 1000


def compare(folder: Path, kernel: str, sizes: list[int], local: list[int]) -> None:
    count = math.prod(sizes)
    experiment = folder / "check.toml"
    experiment.write_text(
        f"sources = ['{SOURCE}']\nparams.n = {sizes[0]}\n"
        + "".join(f"buffers.{name} = {{ type = 'float', shape = [{count}], fill = 1 }}\n" for name in "abc")
        + f"steps = [{{ kernel = '{kernel}', global = {sizes}, local = {local} }}]\n"
    )
    ranges = [" ".join(map(str, (axes + [1, 1])[:3])) for axes in (sizes, local)]
    simulation = folder / "check.sim"
    buffers = 3 * [f"<size={4 * count} fill=1>"]
    simulation.write_text("\n".join([SOURCE.name, kernel, *ranges, *buffers, f"<size=4> {sizes[0]}\n"]))
    checks = ["--data-races", "--uninitialized", "--build-options", "-cl-opt-disable"]
    commands = {
        "clyde check": [sys.argv[1], "check", str(experiment), "--device", "cpu"],
        "oclgrind": ["env", "-C", str(SOURCE.parent), "oclgrind-kernel", *checks, str(simulation)],
    }

    turns = [[measure(command) for command in commands.values()] for _ in range(1 + ROUNDS)][1:]
    print(f"{kernel} on {count:,} work-items, whole processes, median of {ROUNDS}")
    medians = []
    for name, times in zip(commands, zip(*turns, strict=True), strict=True):
        medians.append(statistics.median(times))
        print(f"  {name:12} {medians[-1]:8.1f} ms ({min(times):.1f} to {max(times):.1f})")
    print(f"  {medians[0] / medians[1]:.2f} of Oclgrind's time; the target is at most 1.15")


with tempfile.TemporaryDirectory() as scratch:
    compare(Path(scratch), "add", [1 << 10], [64])
    compare(Path(scratch), "add", [1 << 18], [64])
    compare(Path(scratch), "multiply", [64, 64], [16, 16])
