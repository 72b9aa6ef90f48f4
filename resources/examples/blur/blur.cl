// A box blur in two passes: along the rows, then along the columns. RADIUS and TILE come from the experiment.

float at(global const float *picture, int x, int y, int width, int height)
{
    return picture[clamp(y, 0, height - 1) * width + clamp(x, 0, width - 1)];
}

// The whole square at once, to check the others against.
kernel void reference(global const float *source, global float *target, int width, int height)
{
    int x = get_global_id(0), y = get_global_id(1);
    float sum = 0.0f;
    for (int down = -RADIUS; down <= RADIUS; ++down)
        for (int across = -RADIUS; across <= RADIUS; ++across)
            sum += at(source, x + across, y + down, width, height);
    target[y * width + x] = sum / ((2 * RADIUS + 1) * (2 * RADIUS + 1));
}

// One pass. (dx, dy) is (1, 0) for rows and (0, 1) for columns.
kernel void naive(global const float *source, global float *target, int width, int height, int dx, int dy)
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height)
        return;
    float sum = 0.0f;
    for (int k = -RADIUS; k <= RADIUS; ++k)
        sum += at(source, x + k * dx, y + k * dy, width, height);
    target[y * width + x] = sum / (2 * RADIUS + 1);
}

// The same, but a group first copies its tile, and the margins that it needs, to local memory.
kernel __attribute__((reqd_work_group_size(TILE, TILE, 1)))
void tiled(global const float *source, global float *target, int width, int height, int dx, int dy)
{
    local float lines[TILE][TILE + 2 * RADIUS + 1]; // an odd length spreads the lines over the banks
    int x = get_global_id(0), y = get_global_id(1);
    int along = get_local_id(dy), line = get_local_id(dx);
    for (int k = 0; along + k < TILE + 2 * RADIUS; k += TILE)
        lines[line][along + k] = at(source, x + (k - RADIUS) * dx, y + (k - RADIUS) * dy, width, height);
    barrier(CLK_LOCAL_MEM_FENCE);

    float sum = 0.0f;
    for (int k = 0; k <= 2 * RADIUS; ++k)
        sum += lines[line][along + k];
    if (x < width && y < height)
        target[y * width + x] = sum / (2 * RADIUS + 1);
}
