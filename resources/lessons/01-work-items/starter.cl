kernel void square(global const int *x, global int *y)
{
    // TODO: find this work-item's id, and square
    // that element of x into y.
}
