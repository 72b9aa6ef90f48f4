// bins starts at zero. A work-group has 64 work-items,
// which is more than BINS.
kernel void histogram(global const int *in,
                      global int *bins, int n)
{
    int i = get_global_id(0);
    int me = get_local_id(0);

    // TODO: many work-items update the same bin.
    if (i < n)
        bins[in[i]] += 1;
}
