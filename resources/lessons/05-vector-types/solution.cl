kernel void fade(global const float4 *in,
                 global float4 *out, int n)
{
    int i = get_global_id(0);
    if (i >= n)
        return;

    float4 p = in[i];
    out[i] = (float4)(p.xyz * p.w, p.w);
}
