"""Times `clyde run` against PyOpenCL as whole processes, in turns and with warm caches. Usage: compare.py CLYDE"""

import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
WARM_UPS = 3


def measure(command: list[str]) -> tuple[float, float]:
    """Milliseconds, and the peak resident MiB of the largest process, children included."""
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    elapsed = time.perf_counter() - start
    if status != 0:
        sys.exit(f"failed: {' '.join(command)}")
    return elapsed * 1000, usage.ru_maxrss / 1024


def compare(clyde: str, count: int, rounds: int) -> None:
    commands = {
        "clyde run": [clyde, "run", str(HERE / "saxpy.toml"), "--device", "cpu", "--set", f"n={count}"],
        "PyOpenCL": [sys.executable, str(HERE / "peer.py"), str(count)],
    }
    turns = [[measure(command) for command in commands.values()] for _ in range(WARM_UPS + rounds)][WARM_UPS:]
    print(f"saxpy on {count:,} floats, median of {rounds}")
    medians = []
    for name, samples in zip(commands, zip(*turns, strict=True), strict=True):
        times, peaks = zip(*samples, strict=True)
        medians.append((statistics.median(times), statistics.median(peaks)))
        print(f"  {name:10} {medians[-1][0]:7.1f} ms ({min(times):.1f} to {max(times):.1f})  {medians[-1][1]:6.0f} MiB")
    (own_time, own_peak), (peer_time, peer_peak) = medians
    print(f"  {peer_time / own_time:.2f} times as fast, in {own_peak / peer_peak:.0%} of the memory")


compare(sys.argv[1], 1024, 21)
compare(sys.argv[1], 64 << 20, 7)
