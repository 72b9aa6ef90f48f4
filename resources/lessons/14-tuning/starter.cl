// The experiment defines GROUP and EACH, and launches
// one work-item for every EACH elements.
kernel void saxpy(global const float *x, global float *y,
                  float a, int n)
{
    // TODO: handle EACH elements, not one.
    int i = get_global_id(0);
    if (i < n)
        y[i] = a * x[i] + y[i];
}
