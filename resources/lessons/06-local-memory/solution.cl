// The experiment defines GROUP, the size of a work-group.
kernel void window(global const int *in, global int *out,
                   int n)
{
    local int tile[GROUP + 2];
    int i = get_global_id(0);
    int me = get_local_id(0);

    if (i < n + 2)
        tile[me] = in[i];
    if (me < 2 && i + GROUP < n + 2)
        tile[me + GROUP] = in[i + GROUP];
    barrier(CLK_LOCAL_MEM_FENCE);

    if (i < n)
        out[i] = tile[me] + tile[me + 1] + tile[me + 2];
}
