"""A live PyOpenCL process. For each path that it reads, it builds that kernel, does what gemm-cpu.toml asks for, and
prints the milliseconds."""

import sys
import time
from pathlib import Path

import numpy as np
import pyopencl as cl

N = 256
generator = np.random.default_rng(0)
context = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(context)
flags = cl.mem_flags
a, b = (
    cl.Buffer(context, flags.READ_ONLY | flags.COPY_HOST_PTR, hostbuf=generator.random((N, N), np.float32) * 2 - 1)
    for _ in range(2)
)
results = [np.empty((N, N), np.float32) for _ in range(2)]
c, expected = (cl.Buffer(context, flags.WRITE_ONLY, result.nbytes) for result in results)

for line in sys.stdin:
    start = time.perf_counter()
    program = cl.Program(context, Path(line.strip()).read_text()).build("-DBX=8 -DBY=8 -DTX=2 -DTY=2 -DDEPTH=16")
    program.reference(queue, (N, N), None, a, b, expected, np.int32(N))
    program.gemm(queue, (N // 2, N // 2), (8, 8), a, b, c, np.int32(N))
    cl.enqueue_copy(queue, results[0], c)
    cl.enqueue_copy(queue, results[1], expected)
    if not np.allclose(results[0], results[1], atol=1e-2):
        sys.exit("the product is wrong")
    print((time.perf_counter() - start) * 1000, flush=True)
