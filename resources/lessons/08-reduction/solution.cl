// GROUP, the size of a work-group, is a power of two.
kernel void group_sums(global const int *in,
                       global int *sums, int n)
{
    local int part[GROUP];
    int i = get_global_id(0);
    int me = get_local_id(0);

    part[me] = i < n ? in[i] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int s = GROUP / 2; s > 0; s /= 2) {
        if (me < s)
            part[me] += part[me + s];
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    if (me == 0)
        sums[get_group_id(0)] = part[0];
}
