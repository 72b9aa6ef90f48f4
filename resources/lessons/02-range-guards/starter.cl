kernel void add(global const int *a, global const int *b,
                global int *sum, int n)
{
    int i = get_global_id(0);

    // TODO: there are more work-items than elements.
    sum[i] = a[i] + b[i];
}
