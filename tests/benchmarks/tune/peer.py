"""Kernel Tuner on the matrix product, and a neutral timer for winners. Each prints JSON.

Usage: peer.py cpu|gpu            tunes, and prints the winner and how many configurations were timed
       peer.py cpu|gpu CONFIGS    times a JSON list of configurations in turns, and prints their median milliseconds
"""

import json
import statistics
import sys
import tomllib
from pathlib import Path

import numpy as np
import pyopencl as cl

WORKLOADS = Path(__file__).resolve().parent.parent / "workloads"
KIND = sys.argv[1]
EXPERIMENT = tomllib.loads((WORKLOADS / f"gemm-{KIND}.toml").read_text())
SOURCE = (WORKLOADS / "gemm.cl").read_text()
N = EXPERIMENT["params"]["n"]
A, B = np.random.default_rng(0).uniform(-1, 1, (2, N, N)).astype(np.float32)
PLATFORM, DEVICE = next(
    (p, d)
    for p, platform in enumerate(cl.get_platforms())
    for d, device in enumerate(platform.get_devices())
    if device.type & (cl.device_type.GPU if KIND == "gpu" else cl.device_type.CPU)
)


def tune() -> dict[str, object]:
    from kernel_tuner import tune_kernel

    values = {name: [value] for name, value in EXPERIMENT["defines"].items()} | EXPERIMENT["tune"]["values"]
    results, _ = tune_kernel(
        "gemm",
        SOURCE,
        (N, N),
        [A, B, np.zeros_like(A), np.int32(N)],
        values,
        block_size_names=["BX", "BY"],
        grid_div_x=["BX", "TX"],
        grid_div_y=["BY", "TY"],
        answer=[None, None, A @ B, None],
        atol=EXPERIMENT["checks"][0]["abs"],
        iterations=7,
        lang="OpenCL",
        platform=PLATFORM,
        device=DEVICE,
        quiet=True,
    )
    timed = [result for result in results if isinstance(result.get("time"), float)]
    best = min(timed, key=lambda result: result["time"])
    return {"best": {name: best[name] for name in EXPERIMENT["tune"]["values"]}, "timed": len(timed)}


def time_in_turns(configs: list[dict[str, int]]) -> list[float]:
    context = cl.Context([cl.get_platforms()[PLATFORM].get_devices()[DEVICE]])
    queue = cl.CommandQueue(context, properties=cl.command_queue_properties.PROFILING_ENABLE)
    buffers = [cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=array) for array in (A, B, A)]
    launches = []
    for config in configs:
        defines = EXPERIMENT["defines"] | config
        kernel = cl.Program(context, SOURCE).build([f"-D{name}={value}" for name, value in defines.items()]).gemm
        launches.append((kernel, (N // defines["TX"], N // defines["TY"]), (defines["BX"], defines["BY"])))
    samples: list[list[float]] = [[] for _ in configs]
    for _ in range(201):
        for (kernel, global_size, local_size), times in zip(launches, samples, strict=True):
            event = kernel(queue, global_size, local_size, *buffers, np.int32(N))
            event.wait()
            times.append((event.profile.end - event.profile.start) / 1e6)
    return [statistics.median(times) for times in samples]


print(json.dumps(time_in_turns(json.loads(sys.argv[2])) if len(sys.argv) > 2 else tune()))
