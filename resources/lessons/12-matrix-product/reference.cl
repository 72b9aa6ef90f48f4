// What the result is checked against: the plain product.
kernel void reference(global const float *a, global const float *b, global float *expected, int n)
{
    int col = get_global_id(0);
    int row = get_global_id(1);
    float sum = 0.0f;
    for (int k = 0; k < n; ++k)
        sum += a[row * n + k] * b[k * n + col];
    expected[row * n + col] = sum;
}
