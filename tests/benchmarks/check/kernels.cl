kernel void add(global const float* a, global const float* b, global float* c, int n)
{
    int i = get_global_id(0);
    if (i < n)
        c[i] = a[i] + b[i];
}

kernel void multiply(global const float* a, global const float* b, global float* c, int n)
{
    local float rows[16][16], columns[16][16];
    int x = get_local_id(0), y = get_local_id(1);
    float sum = 0;
    for (int start = 0; start < n; start += 16) {
        rows[y][x] = a[get_global_id(1) * n + start + x];
        columns[y][x] = b[(start + y) * n + get_global_id(0)];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < 16; ++k)
            sum += rows[y][k] * columns[k][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    c[get_global_id(1) * n + get_global_id(0)] = sum;
}
