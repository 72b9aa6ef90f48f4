"""Times `clyde tune` against Kernel Tuner as whole processes, in turns and each from empty caches, then times their
winners again. Needs PyPI's kernel-tuner==1.4.0 and pyopencl. Usage: compare.py CLYDE cpu|gpu [ROUNDS]"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent


def measure(command: list[str]) -> tuple[float, Any]:
    """Seconds, and the JSON that it printed last."""
    with tempfile.TemporaryDirectory() as caches:
        environment = os.environ | dict.fromkeys(["XDG_CACHE_HOME", "POCL_CACHE_DIR", "CUDA_CACHE_PATH"], caches)
        start = time.perf_counter()
        printed = subprocess.run(command, env=environment, check=True, stdout=subprocess.PIPE, text=True).stdout
        return time.perf_counter() - start, json.loads(printed.splitlines()[-1])


def compare(clyde: str, kind: str, rounds: int) -> None:
    experiment = HERE.parent / "workloads" / f"gemm-{kind}.toml"
    own_command = [clyde, "tune", str(experiment), "--device", kind, "--json"]
    peer_command = [sys.executable, str(HERE / "peer.py"), kind]
    own_times, peer_times, winners = [], [], []
    for _ in range(rounds):
        own_time, own = measure(own_command)
        peer_time, peer = measure(peer_command)
        own_times.append(own_time)
        peer_times.append(peer_time)
        winners += [own["best"]["config"], peer["best"]]

    right = [result for result in own["results"] if result["status"] == "ok"]
    print(f"tuning {experiment.name} on {own['device']}, median of {rounds}")
    for name, times, count in ("clyde tune", own_times, len(right)), ("Kernel Tuner", peer_times, peer["timed"]):
        spread = f"{min(times):.1f} to {max(times):.1f}"
        print(f"  {name:12} {statistics.median(times):6.1f} s ({spread})  {count} configurations verified and timed")
    print(f"  {statistics.median(peer_times) / statistics.median(own_times):.2f} times as fast")
    print(f"  Clyde dropped {sum(result['dropped'] for result in right)} clear losers early")
    _, again = measure([*peer_command, json.dumps(winners)])
    for own_winner, peer_winner, own_ms, peer_ms in zip(winners[::2], winners[1::2], again[::2], again[1::2], strict=True):
        print(f"  timed again: {own_winner} {own_ms:.3f} ms against {peer_winner} {peer_ms:.3f} ms", end="")
        print(f" ({own_ms / peer_ms - 1:+.1%})")


compare(sys.argv[1], sys.argv[2], int(sys.argv[3]) if len(sys.argv) > 3 else 3)
