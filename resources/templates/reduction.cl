// Press Run. Each work-group adds up its part of the input in local memory.
// The local size must be a power of two.
kernel void sum_groups(global const float* in, global float* sums, local float* scratch, int n)
{
    const int i = get_global_id(0);
    const int me = get_local_id(0);
    scratch[me] = i < n ? in[i] : 0.0f;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int stride = get_local_size(0) / 2; stride > 0; stride /= 2) {
        if (me < stride)
            scratch[me] += scratch[me + stride];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (me == 0)
        sums[get_group_id(0)] = scratch[0];
}
