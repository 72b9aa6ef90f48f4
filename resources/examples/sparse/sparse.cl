// y = A * x for a sparse matrix in compressed rows (CSR). Row r has the
// entries from row_start[r] up to row_start[r + 1].
kernel void multiply(global const int *row_start, global const int *column,
                     global const float *value, global const float *x,
                     global float *y, int rows)
{
    int row = get_global_id(0);
    if (row >= rows)
        return;
    float sum = 0.0f;
    for (int k = row_start[row]; k < row_start[row + 1]; ++k)
        sum += value[k] * x[column[k]];
    y[row] = sum;
}
