kernel void add_up(global const int *x,
                   global int *total, int n)
{
    int i = get_global_id(0);

    // TODO: one atomic for each sub-group.
    if (i < n)
        atomic_add(total, x[i]);
}
