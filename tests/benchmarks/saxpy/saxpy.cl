kernel void saxpy(global const float* x, global float* y, float a, int count)
{
    int i = get_global_id(0);
    if (i < count)
        y[i] = a * x[i] + y[i];
}
