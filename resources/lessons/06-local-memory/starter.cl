// The experiment defines GROUP, the size of a work-group.
kernel void window(global const int *in, global int *out,
                   int n)
{
    local int tile[GROUP + 2];
    int i = get_global_id(0);
    int me = get_local_id(0);

    // TODO: fill tile, wait, and add up from there.
    if (i < n)
        out[i] = in[i] + in[i + 1] + in[i + 2];
}
