constant sampler_t edge = CLK_NORMALIZED_COORDS_FALSE
                        | CLK_ADDRESS_CLAMP
                        | CLK_FILTER_NEAREST;

kernel void blur(read_only image2d_t in,
                 write_only image2d_t out)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    if (any(at >= get_image_dim(out)))
        return;

    // TODO: this only copies.
    write_imagef(out, at, read_imagef(in, edge, at));
}
