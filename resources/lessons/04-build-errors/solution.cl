kernel void distances(global const float *x,
                      global const float *y,
                      global float *d, int n)
{
    int i = get_global_id(0);
    if (i >= n)
        return;

    float squared = x[i] * x[i] + y[i] * y[i];
    d[i] = sqrt(squared);
}
