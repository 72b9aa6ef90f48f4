kernel void fade(global const float4 *in,
                 global float4 *out, int n)
{
    int i = get_global_id(0);
    if (i >= n)
        return;

    // TODO: read in[i] once, and write out[i] once.
    out[i].x = in[i].x * in[i].w;
    out[i].y = in[i].y * in[i].w;
    out[i].z = in[i].z * in[i].w;
    out[i].w = in[i].w;
}
