kernel void square(global const int *x, global int *y)
{
    int i = get_global_id(0);
    y[i] = x[i] * x[i];
}
