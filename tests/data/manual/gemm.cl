kernel void gemm(global const float* a, global float* trace, int n)
{
    *trace = a[0] * a[n - 1] * sizeof(REAL) / sizeof(REAL);
}
