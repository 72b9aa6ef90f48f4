// c = a * b for square matrices of side n, stored row by row. TILE comes from the experiment.

// The plain way: each work-item reads a whole row and a whole column from global memory.
kernel void reference(global const float *a, global const float *b, global float *c, int n)
{
    int column = get_global_id(0);
    int row = get_global_id(1);
    float sum = 0.0f;
    for (int k = 0; k < n; ++k)
        sum += a[row * n + k] * b[k * n + column];
    c[row * n + column] = sum;
}

// A group copies one tile of a and one of b to local memory, and uses each value TILE times.
kernel __attribute__((reqd_work_group_size(TILE, TILE, 1)))
void tiled(global const float *a, global const float *b, global float *c, int n)
{
    local float a_tile[TILE][TILE];
    local float b_tile[TILE][TILE];
    int x = get_local_id(0), column = get_global_id(0);
    int y = get_local_id(1), row = get_global_id(1);

    // Work-items beyond the edge cannot return early: every one must reach the barriers. They load zeros.
    float sum = 0.0f;
    for (int start = 0; start < n; start += TILE) {
        a_tile[y][x] = row < n && start + x < n ? a[row * n + start + x] : 0.0f;
        b_tile[y][x] = column < n && start + y < n ? b[(start + y) * n + column] : 0.0f;
        barrier(CLK_LOCAL_MEM_FENCE); // the tiles are complete

        for (int k = 0; k < TILE; ++k)
            sum += a_tile[y][k] * b_tile[k][x];
        barrier(CLK_LOCAL_MEM_FENCE); // nobody still reads them
    }
    if (row < n && column < n)
        c[row * n + column] = sum;
}
