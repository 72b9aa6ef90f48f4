kernel void turn(global const float *x, global float *y)
{
    int me = get_local_id(0);
    int first = get_group_id(0) * 64;

    // TODO: neighbours disagree at the branch below.
    int i = first + me;
    if (i % 2 == 0)
        y[i] = sin(x[i]);
    else
        y[i] = cos(x[i]);
}
