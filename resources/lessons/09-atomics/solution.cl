// bins starts at zero. A work-group has 64 work-items,
// which is more than BINS.
kernel void histogram(global const int *in,
                      global int *bins, int n)
{
    local int counts[BINS];
    int i = get_global_id(0);
    int me = get_local_id(0);

    if (me < BINS)
        counts[me] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    if (i < n)
        atomic_inc(&counts[in[i]]);
    barrier(CLK_LOCAL_MEM_FENCE);

    if (me < BINS)
        atomic_add(&bins[me], counts[me]);
}
