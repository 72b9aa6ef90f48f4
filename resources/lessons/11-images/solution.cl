constant sampler_t edge = CLK_NORMALIZED_COORDS_FALSE
                        | CLK_ADDRESS_CLAMP_TO_EDGE
                        | CLK_FILTER_NEAREST;

kernel void blur(read_only image2d_t in,
                 write_only image2d_t out)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    if (any(at >= get_image_dim(out)))
        return;

    float4 sum = 0.0f;
    for (int dy = -1; dy <= 1; ++dy)
        for (int dx = -1; dx <= 1; ++dx)
            sum += read_imagef(in, edge, at + (int2)(dx, dy));
    write_imagef(out, at, sum / 9.0f);
}
