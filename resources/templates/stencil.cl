// Press Run. Each work-item averages a cell with its four neighbours.
kernel void smooth(global const float* in, global float* out, int width, int height)
{
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x >= width || y >= height)
        return;

    // At an edge, a cell stands in for its missing neighbour.
    const float sum = in[y * width + x]
                    + in[y * width + max(x - 1, 0)]
                    + in[y * width + min(x + 1, width - 1)]
                    + in[max(y - 1, 0) * width + x]
                    + in[min(y + 1, height - 1) * width + x];
    out[y * width + x] = sum / 5.0f;
}
