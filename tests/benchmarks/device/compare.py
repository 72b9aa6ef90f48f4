"""On the first device: Clyde's kernel times and transfers against a minimal C++ host's, and its ceilings against
clpeak's. Usage: compare.py CLYDE PLAIN_HOST [kernels] [transfers] [ceilings]"""

import json
import re
import statistics
import subprocess
import sys
from pathlib import Path
from typing import Any

BENCHMARKS = Path(__file__).resolve().parent.parent
SAXPY = BENCHMARKS / "saxpy/saxpy.toml"
GEMM = BENCHMARKS / "workloads/gemm-cpu.toml"
ROUNDS = 3
CLYDE, PLAIN_HOST = sys.argv[1:3]


def output(*command: object) -> str:
    return subprocess.run([str(word) for word in command], check=True, stdout=subprocess.PIPE, text=True).stdout


def clyde(*arguments: object) -> dict[str, Any]:
    return dict(json.loads(output(CLYDE, *arguments, "--device", 0, "--json")))


def verdict(is_met: bool) -> str:
    return "met" if is_met else "NOT MET"


def kernels() -> None:
    print(f"Kernel times, median of {ROUNDS} turns; Clyde's buffers have guard zones and are restored between repeats")
    is_gpu = clyde_device()["type"] == "gpu"
    for kernel, experiment, sizes in (
        ("gemm", GEMM, (512, 2048) if is_gpu else (256,)),
        ("saxpy", SAXPY, (1 << 20, 1 << 26) if is_gpu else (1 << 24,)),
    ):
        for size in sizes:
            own, plain = [], []
            for _ in range(ROUNDS):
                bench = clyde("bench", experiment, "--set", f"n={size}", "--no-history", "--no-roofline")
                own.append(bench["results"][0]["time_ns"])
                plain.append(int(output(PLAIN_HOST, kernel, size, experiment.with_name(f"{kernel}.cl"))))
            ours, theirs = statistics.median(own), statistics.median(plain)
            print(
                f"  {kernel} n = {size:,}: clyde bench {ours / 1000:.1f} us, plain host {theirs / 1000:.1f} us, "
                f"{ours / theirs - 1:+.1%}; target within 3%: {verdict(abs(ours / theirs - 1) <= 0.03)}"
            )


def transfers() -> None:
    if clyde_device()["type"] != "gpu":
        print("Transfers: none, since kernels on this device work on the host's memory")
        return
    count = 64 << 20
    print("Transfers of 256 MiB; Clyde's include copying through pinned memory")
    commands = [command for _ in range(5) for command in clyde("run", SAXPY, "--set", f"n={count}")["commands"]]
    for kind in ("upload", "download"):
        times = [command["end_ns"] - command["start_ns"] for command in commands if command["kind"] == kind]
        ours = count * 4 / statistics.median(times)
        theirs = count * 4 / int(output(PLAIN_HOST, kind, count))
        print(
            f"  {kind}: clyde run {ours:.1f} GB/s ({count * 4 / max(times):.1f} to {count * 4 / min(times):.1f}), "
            f"from ordinary memory {theirs:.1f} GB/s, {ours / theirs:.1f} times as fast; "
            f"target 2x: {verdict(ours >= 2 * theirs)}"
        )


def ceilings() -> None:
    own = clyde("bench", SAXPY, "--roofline", "--no-history")["ceilings"][0]
    print("Ceilings; clpeak's is its best vector width")
    for key, unit, option in (("gbps", "GB/s", "--global-bandwidth"), ("gflops", "GFLOP/s", "--compute-sp")):
        text = output("clpeak", "-p", 0, "-d", 0, "--use-event-timer", option)
        theirs = max(float(figure) for figure in re.findall(r"float\d*\s*: ([\d.]+)", text))
        print(f"  Clyde {own[key]:,.1f} {unit}, clpeak {theirs:,.1f} {unit}, {own[key] / theirs - 1:+.1%}")
    print(f"  Clyde with independent operations: {own['gflops_independent']:,.1f} GFLOP/s")


def clyde_device() -> dict[str, Any]:
    return dict(json.loads(output(CLYDE, "devices", "--json"))["devices"][0])


print(clyde_device()["name"])
for part in (kernels, transfers, ceilings):
    if part.__name__ in sys.argv[3:] or len(sys.argv) == 3:
        part()
