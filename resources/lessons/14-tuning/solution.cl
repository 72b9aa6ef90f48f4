// The experiment defines GROUP and EACH, and launches
// one work-item for every EACH elements.
kernel void saxpy(global const float *x, global float *y,
                  float a, int n)
{
    for (int k = 0; k < EACH; ++k) {
        int i = get_global_id(0) + k * get_global_size(0);
        if (i < n)
            y[i] = a * x[i] + y[i];
    }
}
