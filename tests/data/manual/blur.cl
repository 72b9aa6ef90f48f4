kernel void blur(global const float* in, global float* out, int n)
{
    int i = get_global_id(0);
    if (i < n)
        out[i] = (in[max(i - 1, 0)] + in[i] + in[min(i + 1, n - 1)]) / 3;
}
