// Adds up `count` values, leaving one sum for each group. The group's size must be a power of two.
kernel void reduce(global const long *values, global long *sums, local long *scratch, uint count)
{
    size_t me = get_local_id(0);

    // First each work-item adds up its own share. Neighbours read neighbouring values.
    long sum = 0;
    for (size_t i = get_global_id(0); i < count; i += get_global_size(0))
        sum += values[i];
    scratch[me] = sum;

    // Then a tree: in each round, the lower half takes in the upper half.
    for (size_t active = get_local_size(0) / 2; active > 0; active /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE); // outside the if, since every work-item must reach it
        if (me < active)
            scratch[me] += scratch[me + active];
    }
    if (me == 0)
        sums[get_group_id(0)] = scratch[0];
}
