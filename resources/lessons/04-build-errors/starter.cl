kernel void distances(global const float *x,
                      global const float *y,
                      float *d, int n)
{
    int i = threadIdx.x;
    if (i >= n)
        return;

    float squared = x[i] * x[i] + y[i] * y[i]
    d[i] = sqrtf(squared);
}
