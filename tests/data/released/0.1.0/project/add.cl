kernel void add(global const float* a, global float* b, int n)
{
    int i = get_global_id(0);
    if (i < n)
        b[i] = a[i] + 1;
}
