kernel void rotate_ring(global const int *in,
                        global int *out, int turns)
{
    local int ring[GROUP];
    int me = get_local_id(0);
    int value = in[get_global_id(0)];

    for (int turn = 0; turn < turns; ++turn) {
        ring[me] = value;
        barrier(CLK_LOCAL_MEM_FENCE);
        value = ring[(me + 1) % GROUP];
    }
    out[get_global_id(0)] = value;
}
