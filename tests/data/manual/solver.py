"""Halves the numbers in a file, twice."""

import sys

import numpy as np
import pyopencl as cl

values = np.loadtxt(sys.argv[1], np.float32)
context = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(context)
program = cl.Program(context, "kernel void relax(global float* x) { x[get_global_id(0)] /= 2; }").build()
buffer = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=values)
for _ in range(2):
    program.relax(queue, values.shape, None, buffer)
queue.finish()
