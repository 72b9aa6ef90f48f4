// The matrices are n by n, and a work-group is TILE by TILE.
kernel void product(global const float *a,
                    global const float *b,
                    global float *c, int n)
{
    local float ta[TILE][TILE];
    local float tb[TILE][TILE];
    int col = get_global_id(0), x = get_local_id(0);
    int row = get_global_id(1), y = get_local_id(1);

    // TODO: go through ta and tb, a tile at a time.
    if (row >= n || col >= n)
        return;
    float sum = 0.0f;
    for (int k = 0; k < n; ++k)
        sum += a[row * n + k] * b[k * n + col];
    c[row * n + col] = sum;
}
