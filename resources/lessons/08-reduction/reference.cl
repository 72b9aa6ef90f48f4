// What the result is checked against: one work-item for each sum.
kernel void reference(global const int *in, global int *expected, int n)
{
    int first = get_global_id(0) * GROUP;
    int sum = 0;
    for (int i = first; i < min(first + GROUP, n); ++i)
        sum += in[i];
    expected[get_global_id(0)] = sum;
}
