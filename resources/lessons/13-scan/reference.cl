// What the result is checked against: one work-item, which starts again at each group.
kernel void reference(global const int *in, global int *expected, int n)
{
    for (int i = 0; i < n; ++i)
        expected[i] = in[i] + (i % GROUP == 0 ? 0 : expected[i - 1]);
}
