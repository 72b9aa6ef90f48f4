kernel void scan(global const int *in, global int *out,
                 int n)
{
    local int part[GROUP];
    int i = get_global_id(0);
    int me = get_local_id(0);
    int total = i < n ? in[i] : 0;

    // TODO: use rounds that each reach twice as far.
    part[me] = total;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < me; ++k)
        total += part[k];

    if (i < n)
        out[i] = total;
}
