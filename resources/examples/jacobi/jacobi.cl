// Heat in a square plate whose edges keep their temperatures. Each inner point becomes the mean of its neighbours.
kernel void relax(global const float *heat, global float *next, int size)
{
    int x = get_global_id(0), y = get_global_id(1);
    int at = y * size + x;
    bool is_edge = x == 0 || y == 0 || x == size - 1 || y == size - 1;
    next[at] = is_edge ? heat[at] : (heat[at - 1] + heat[at + 1] + heat[at - size] + heat[at + size]) / 4;
}

// The largest change of the last pass. One work-group does it all.
kernel void measure(global const float *heat, global const float *next, global float *change, local float *largest,
                    int size)
{
    int me = get_local_id(0);
    float mine = 0.0f;
    for (int at = me; at < size * size; at += get_local_size(0))
        mine = fmax(mine, fabs(heat[at] - next[at]));
    largest[me] = mine;
    for (int active = get_local_size(0) / 2; active > 0; active /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (me < active)
            largest[me] = fmax(largest[me], largest[me + active]);
    }
    if (me == 0)
        change[0] = largest[0];
}
