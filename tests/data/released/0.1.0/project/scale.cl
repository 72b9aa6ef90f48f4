#include "offset.h"

kernel void scale(global const float* x, global float* y, float gain, int n)
{
    for (int i = get_global_id(0) * STEP, end = min(i + STEP, n); i < end; ++i)
        y[i] = gain * x[i] + OFFSET;
}
