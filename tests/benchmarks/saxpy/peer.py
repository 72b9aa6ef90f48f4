"""What saxpy.toml asks for, written with PyOpenCL and NumPy as their documentation shows. Usage: peer.py COUNT"""

import sys
from pathlib import Path

import numpy as np
import pyopencl as cl

count = int(sys.argv[1])
a = np.float32(2.5)
generator = np.random.default_rng(0)
x = generator.random(count, dtype=np.float32) * 2 - 1
y = generator.random(count, dtype=np.float32) * 2 - 1

context = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(context, properties=cl.command_queue_properties.PROFILING_ENABLE)
program = cl.Program(context, Path(__file__).with_name("saxpy.cl").read_text()).build()
flags = cl.mem_flags
x_buffer = cl.Buffer(context, flags.READ_ONLY | flags.COPY_HOST_PTR, hostbuf=x)
y_buffer = cl.Buffer(context, flags.READ_WRITE | flags.COPY_HOST_PTR, hostbuf=y)
event = program.saxpy(queue, (-(-count // 64) * 64,), (64,), x_buffer, y_buffer, a, np.int32(count))
result = np.empty_like(y)
cl.enqueue_copy(queue, result, y_buffer)

print(event.profile.end - event.profile.start)
for values in (x, result):
    print(values.min(), values.max(), values.mean())
sys.exit(0 if np.allclose(result, a * x + y, rtol=1e-5, atol=1e-6) else 1)
