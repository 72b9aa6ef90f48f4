// What the result is checked against: a single work-item has nobody to race with.
kernel void reference(global const int *in, global int *expected, int n)
{
    for (int i = 0; i < n; ++i)
        expected[in[i]] += 1;
}
