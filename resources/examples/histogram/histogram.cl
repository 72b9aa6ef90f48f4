// Counts how often each byte value occurs.

#define BINS 256

// Many work-items may hit one bin at once, so a plain ++ would lose counts. Atomics on local memory are
// cheaper than on global memory: each group counts by itself first, then adds its counts to the result.
kernel void histogram(global const uchar *samples, global uint *bins, uint n)
{
    local uint counts[BINS];
    size_t me = get_local_id(0);

    for (size_t bin = me; bin < BINS; bin += get_local_size(0))
        counts[bin] = 0; // local memory starts with any contents
    barrier(CLK_LOCAL_MEM_FENCE);

    for (size_t i = get_global_id(0); i < n; i += get_global_size(0))
        atomic_inc(&counts[samples[i]]);
    barrier(CLK_LOCAL_MEM_FENCE);

    for (size_t bin = me; bin < BINS; bin += get_local_size(0))
        atomic_add(&bins[bin], counts[bin]);
}

// A single work-item needs no atomics.
kernel void reference(global const uchar *samples, global uint *expected, uint n)
{
    for (uint i = 0; i < n; ++i)
        ++expected[samples[i]];
}
