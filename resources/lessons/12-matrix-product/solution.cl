// The matrices are n by n, and a work-group is TILE by TILE.
kernel void product(global const float *a,
                    global const float *b,
                    global float *c, int n)
{
    local float ta[TILE][TILE];
    local float tb[TILE][TILE];
    int col = get_global_id(0), x = get_local_id(0);
    int row = get_global_id(1), y = get_local_id(1);

    float sum = 0.0f;
    for (int t = 0; t < n; t += TILE) {
        ta[y][x] = row < n && t + x < n
            ? a[row * n + t + x] : 0.0f;
        tb[y][x] = col < n && t + y < n
            ? b[(t + y) * n + col] : 0.0f;
        barrier(CLK_LOCAL_MEM_FENCE); // the tiles are full

        for (int k = 0; k < TILE; ++k)
            sum += ta[y][k] * tb[k][x];
        barrier(CLK_LOCAL_MEM_FENCE); // all have read them
    }
    if (row < n && col < n)
        c[row * n + col] = sum;
}
