kernel void mirror(global const int *in, global int *out,
                   int width, int height)
{
    int x = get_global_id(0);
    int y = get_global_id(1);

    if (x < width && y < height)
        out[y * width + x] = in[y * width + width - 1 - x];
}
