// Kernels in the styles that people write, each to be run with nothing but drafted defaults.

typedef float real;
typedef struct { float4 position; float mass; int id; } Body;
typedef struct { int width; int height; float gain; float weights[3]; } Grid;

#define TILE 8
#define AT(row, column, stride) ((row) * (stride) + (column))

kernel void saxpy(global const float* x, global float* y, float a, int count)
{
    int i = get_global_id(0);
    if (i < count)
        y[i] = a * x[i] + y[i];
}

kernel void unguarded(global float* in, global float* out)
{
    size_t i = get_global_id(0);
    out[i] = sqrt(in[i]);
}

kernel void gather(global const int* index, global const float* table, global float* out)
{
    out[get_global_id(0)] = table[index[get_global_id(0)]];
}

kernel void histogram(global const uchar* pixels, global uint* bins, const uint len)
{
    for (uint i = get_global_id(0); i < len; i += get_global_size(0))
        atomic_inc(&bins[pixels[i]]);
}

kernel void matmul(const int M, const int N, const int K, const global float* A, const global float* B, global float* C)
{
    const int row = get_global_id(1), column = get_global_id(0);
    float sum = 0.0f;
    for (int k = 0; k < K; k++)
        sum += A[AT(row, k, K)] * B[AT(k, column, N)];
    C[AT(row, column, N)] = sum;
}

kernel void tiled(global const float* a, global const float* b, global float* c, int n)
{
    local float left[TILE][TILE], right[TILE][TILE];
    const int x = get_local_id(0), y = get_local_id(1);
    const int column = TILE * get_group_id(0) + x, row = TILE * get_group_id(1) + y;
    float sum = 0;
    for (int t = 0; t < n / TILE; ++t) {
        left[y][x] = a[row * n + t * TILE + x];
        right[y][x] = b[(t * TILE + y) * n + column];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < TILE; ++k)
            sum += left[y][k] * right[k][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    c[row * n + column] = sum;
}

kernel void matvec(global const float* matrix, global const float* x, global float* y, int rows, int cols)
{
    int row = get_global_id(0);
    global const float* line = matrix + row * cols;
    y[row] = 0;
    for (int j = 0; j < cols; ++j)
        y[row] += line[j] * x[j];
}

kernel void transpose(global const float* src, global float* dst, int width, int height)
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height)
        return;
    dst[x * height + y] = src[y * width + x];
}

kernel void stencil(global const float* in, global float* out, int w, int h)
{
    int x = get_global_id(0), y = get_global_id(1), i = y * w + x;
    if (x > 0 && y > 0 && x < w - 1 && y < h - 1)
        out[i] = in[i - 1] + in[i + 1] + in[i - w] + in[i + w];
}

float pixel(global const float* image, int x, int y, int width, int height)
{
    return image[clamp(y, 0, height - 1) * width + clamp(x, 0, width - 1)];
}

kernel void convolve(global const float* image, constant float* weights, global float* out, int width, int height,
                     int radius)
{
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    float sum = 0;
    for (int dy = -radius; dy <= radius; ++dy)
        for (int dx = -radius; dx <= radius; ++dx)
            sum += pixel(image, p.x + dx, p.y + dy, width, height) *
                   weights[(dy + radius) * (2 * radius + 1) + dx + radius];
    out[p.y * width + p.x] = sum;
}

kernel void pitched(global uchar* rgba, int cols, int rows, int pitch)
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x < cols && y < rows)
        for (int c = 0; c < 4; ++c)
            rgba[(y * pitch + x) * 4 + c] = 255 - rgba[(y * pitch + x) * 4 + c];
}

kernel void volume(global float* field, int nx, int ny, int nz)
{
    int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
    field[(z * ny + y) * nx + x] = x + y + z;
}

kernel void layers(global float* field, int nx, int ny, int nz)
{
    int at = get_global_id(1) * nx + get_global_id(0);
    for (int z = 0; z < nz; ++z, at += nx * ny)
        field[at] = z;
}

kernel void flat(global float* out, int width, int height, int max_iter)
{
    int i = get_global_id(0);
    out[i] = (float)(i % width) / width + (float)(i / width) / height + max_iter;
}

kernel void reduce(global const float* input, global float* partial, local float* scratch, uint n)
{
    uint l = get_local_id(0);
    scratch[l] = get_global_id(0) < n ? input[get_global_id(0)] : 0;
    for (uint s = get_local_size(0) / 2; s > 0; s >>= 1) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (l < s)
            scratch[l] += scratch[l + s];
    }
    if (l == 0)
        partial[get_group_id(0)] = scratch[0];
}

kernel void mirror(global int* data)
{
    local int shelf[48];
    shelf[get_local_id(0)] = data[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    data[get_global_id(0)] = shelf[47 - get_local_id(0)];
}

kernel __attribute__((reqd_work_group_size(24, 2, 1))) void required(global int* out)
{
    out[get_global_id(1) * get_global_size(0) + get_global_id(0)] = 1;
}

kernel void pairs(global const float* in, global float* out)
{
    int i = get_global_id(0);
    out[2 * i] = in[i];
    out[2 * i + 1] = in[i + 1] - in[i];
}

kernel void packed(global const float* points, global float* doubled)
{
    size_t i = get_global_id(0);
    ((global float4*)doubled)[i] = (float4)(vload3(i, points) * 2, 1);
}

kernel void sparse(global const int* starts, global const int* columns, global const real* values,
                   global const real* x, global real* y, int num_rows)
{
    int row = get_global_id(0);
    if (row < num_rows) {
        real sum = 0;
        for (int j = starts[row]; j < starts[row + 1]; j++)
            sum += values[j] * x[columns[j]];
        y[row] = sum + 1;
    }
}

kernel void total(global const int* values, global long* sum, int n)
{
    for (int i = 0; i < n; ++i)
        *sum += values[i];
}

kernel void bodies(global Body* bodies, float4 gravity, real dt)
{
    global Body* body = &bodies[get_global_id(0)];
    body->position += gravity * dt * body->mass;
}

kernel void settings(global float* out, Grid grid, int2 shift)
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x < grid.width && y < grid.height)
        out[y * grid.width + x] = grid.gain * grid.weights[2] + shift.x;
}

kernel void filter(read_only image2d_t source, write_only image2d_t target, sampler_t sampler)
{
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    write_imageui(target, p, convert_uint4(255 * read_imagef(source, sampler, p)));
}

kernel void clashes(global float* n, float ceil, float log2, int iteration, float device, char round_up)
{
    n[get_global_id(0)] = ceil + log2 + iteration + device + round_up;
}

kernel void untyped(global void* bytes)
{
    ((global int*)bytes)[get_global_id(0)] = 1;
}
