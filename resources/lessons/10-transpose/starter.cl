// A work-group is TILE by TILE work-items.
kernel void transpose(global const float *in,
                      global float *out,
                      int width, int height)
{
    local float tile[TILE][TILE];
    int x = get_global_id(0), lx = get_local_id(0);
    int y = get_global_id(1), ly = get_local_id(1);

    // TODO: neighbours in x write far apart.
    if (x < width && y < height)
        out[x * height + y] = in[y * width + x];
}
