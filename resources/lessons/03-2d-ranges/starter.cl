kernel void mirror(global const int *in, global int *out,
                   int width, int height)
{
    int x = get_global_id(0);
    int y = get_global_id(1);

    // TODO: if (x, y) is inside the picture, fill that
    // pixel of out from the other side of in.
}
