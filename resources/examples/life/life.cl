// One generation of Conway's Game of Life, on a square board whose edges wrap around.
// It writes to a second board: changing cells that neighbours still read would be a race.
kernel void generation(global const uchar *board, global uchar *next, int size)
{
    int x = get_global_id(0);
    int y = get_global_id(1);

    int neighbours = 0;
    for (int dy = -1; dy <= 1; ++dy)
        for (int dx = -1; dx <= 1; ++dx)
            if (dx != 0 || dy != 0)
                neighbours += board[(y + dy + size) % size * size + (x + dx + size) % size];

    next[y * size + x] = neighbours == 3 || (neighbours == 2 && board[y * size + x]);
}
