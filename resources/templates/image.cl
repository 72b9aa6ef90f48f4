// Press Run. To filter a picture of your own, drop its file on `source` under Launch.
constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void invert(read_only image2d_t source, write_only image2d_t result)
{
    const int2 at = (int2)(get_global_id(0), get_global_id(1));
    if (any(at >= get_image_dim(result)))
        return;

    const float4 pixel = read_imagef(source, nearest, at);
    write_imagef(result, at, (float4)(1.0f - pixel.xyz, pixel.w));
}
