// Press Run. Each work-item paints one pixel.
kernel void paint(global uchar4* picture, int width, int height)
{
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x >= width || y >= height)
        return;

    const float2 p = (float2)(x, y) / (float2)(width, height) - 0.5f;
    const float3 colour = 0.5f + 0.5f * cos(24.0f * length(p) + (float3)(0.0f, 1.0f, 2.0f));
    picture[y * width + x] = convert_uchar4_sat(255.0f * (float4)(colour, 1.0f));
}
