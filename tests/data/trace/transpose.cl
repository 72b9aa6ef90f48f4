kernel void naive(global const float* in, global float* out, int n)
{
    int x = get_global_id(0), y = get_global_id(1);
    out[x * n + y] = in[y * n + x];
}

kernel void tiled(global const float* in, global float* out, int n)
{
    local float tile[32][32 + PAD];
    int x = get_local_id(0), y = get_local_id(1);
    int left = get_group_id(0) * 32, top = get_group_id(1) * 32;
    tile[y][x] = in[(top + y) * n + left + x];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[(left + y) * n + top + x] = tile[x][y];
}

kernel void count(global float* in, int n)
{
    int i = get_global_id(0);
    in[i] = i;
}
