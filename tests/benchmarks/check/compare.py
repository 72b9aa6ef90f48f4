"""Times `clyde check`, as a whole process with empty caches, against Oclgrind's own tool. Usage: compare.py CLYDE

Oclgrind is timed on a smaller launch, and its time is scaled by the amount of work.
"""

import math
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SOURCE = Path(__file__).resolve().parent / "kernels.cl"
EXAMPLES = Path(__file__).resolve().parents[3] / "resources" / "examples"
ROUNDS = 5


def measure(command: list[str], rounds: int = ROUNDS) -> float:
    """The median, in seconds."""
    times = []
    for _ in range(rounds):
        with tempfile.TemporaryDirectory() as cache:
            environment = {**os.environ, "XDG_CACHE_HOME": cache, "POCL_CACHE_DIR": cache}
            start = time.perf_counter()
            result = subprocess.run(command, capture_output=True, text=True, check=False, env=environment)
            times.append(time.perf_counter() - start)
        if result.returncode != 0 or result.stderr.strip():
            sys.exit(f"not clean: {' '.join(command)}\n{result.stderr}")
    return statistics.median(times)


def peak_memory(command: list[str]) -> int:
    """Of its largest process, in bytes."""
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        return os.wait4(process.pid, 0)[2].ru_maxrss * 1024


def clyde_check(folder: Path, kernel: str, sizes: list[int], local: list[int]) -> list[str]:
    experiment = folder / "check.toml"
    experiment.write_text(
        f"sources = ['{SOURCE}']\nparams.n = {sizes[0]}\n"
        + "".join(f"buffers.{name} = {{ type = 'float', shape = [{math.prod(sizes)}], fill = 1 }}\n" for name in "abc")
        + f"steps = [{{ kernel = '{kernel}', global = {sizes}, local = {local} }}]\n"
    )
    return [sys.argv[1], "check", str(experiment), "--device", "cpu"]


def oclgrind(folder: Path, kernel: str, sizes: list[int], local: list[int]) -> list[str]:
    ranges = [" ".join(map(str, (axes + [1, 1])[:3])) for axes in (sizes, local)]
    buffers = 3 * [f"<size={4 * math.prod(sizes)} fill=1>"]
    simulation = folder / "check.sim"
    simulation.write_text("\n".join([SOURCE.name, kernel, *ranges, *buffers, f"<size=4> {sizes[0]}\n"]))
    return ["env", "-C", str(SOURCE.parent), "oclgrind-kernel", "--data-races", "--uninitialized", str(simulation)]


def compare(folder: Path, kernel: str, sizes: list[int], local: list[int], peer_sizes: list[int], scale: int) -> None:
    command = clyde_check(folder, kernel, sizes, local)
    own = measure(command)
    peer = measure(oclgrind(folder, kernel, peer_sizes, local), 3)
    print(f"{kernel} on {sizes}: {own:.3f} s; Oclgrind on {peer_sizes}: {peer:.3f} s, times {scale}")
    memory = peak_memory(command) / 2**20
    buffers = 12 * math.prod(sizes) / 2**20
    print(f"  {peer * scale / own:.1f} times its throughput; {memory:.0f} MiB for {buffers:.2f} MiB of buffers")


with tempfile.TemporaryDirectory() as scratch:
    compare(Path(scratch), "multiply", [512, 512], [16, 16], [128, 128], 64)
    compare(Path(scratch), "add", [1 << 24], [64], [1 << 20], 16)
    compare(Path(scratch), "add", [1 << 10], [64], [1 << 10], 1)
for example in sorted(EXAMPLES.glob("*/*.toml")):
    print(f"{example.parent.name:14} {measure([sys.argv[1], 'check', str(example)]):.2f} s")
