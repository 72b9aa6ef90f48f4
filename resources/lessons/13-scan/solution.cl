kernel void scan(global const int *in, global int *out,
                 int n)
{
    local int part[GROUP];
    int i = get_global_id(0);
    int me = get_local_id(0);
    int total = i < n ? in[i] : 0;

    for (int r = 1; r < GROUP; r *= 2) {
        part[me] = total;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (me >= r)
            total += part[me - r];
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    if (i < n)
        out[i] = total;
}
