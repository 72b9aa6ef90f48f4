// A work-group is TILE by TILE work-items.
kernel void transpose(global const float *in,
                      global float *out,
                      int width, int height)
{
    // The spare column spreads a column over the banks
    // of local memory. The goals do not ask for that.
    local float tile[TILE][TILE + 1];
    int x = get_global_id(0), lx = get_local_id(0);
    int y = get_global_id(1), ly = get_local_id(1);

    if (x < width && y < height)
        tile[ly][lx] = in[y * width + x];
    barrier(CLK_LOCAL_MEM_FENCE);

    int ox = get_group_id(1) * TILE + lx;
    int oy = get_group_id(0) * TILE + ly;
    if (ox < height && oy < width)
        out[oy * height + ox] = tile[lx][ly];
}
