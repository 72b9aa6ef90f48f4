kernel void add_up(global const int *x,
                   global int *total, int n)
{
    int i = get_global_id(0);

    int sum = sub_group_reduce_add(i < n ? x[i] : 0);
    if (get_sub_group_local_id() == 0)
        atomic_add(total, sum);
}
