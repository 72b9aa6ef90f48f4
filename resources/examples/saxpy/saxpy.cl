// y = a * x + y, with one work-item for each element.
kernel void saxpy(global const float *x, global float *y, float a, uint count)
{
    size_t i = get_global_id(0);

    // The launch is rounded up to whole groups, so the last work-items may have no element.
    if (i < count)
        y[i] = a * x[i] + y[i];
}
