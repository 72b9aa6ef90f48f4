"""An ordinary PyOpenCL program, whose options a shell would split differently than a driver does."""

import numpy as np
import pyopencl as cl

SOURCE = "kernel void letters(global int* y) { y[0] = ONE; y[1] = TWO; y[2] = END; y[3] = SUM; }"

context = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(context)
program = cl.Program(context, SOURCE).build(["-DONE='a'", "-DTWO='ab'", r"-DEND='\n'", '-D SUM="3 + 4"'])
values = np.zeros(4, np.int32)
y = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=values)
program.letters(queue, (1,), None, y)
cl.enqueue_copy(queue, values, y)
print(*values)
