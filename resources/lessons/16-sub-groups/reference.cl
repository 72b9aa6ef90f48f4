// What the result is checked against: one work-item adds everything.
kernel void reference(global const int *x, global int *expected, int n)
{
    int sum = 0;
    for (int i = 0; i < n; ++i)
        sum += x[i];
    *expected = sum;
}
