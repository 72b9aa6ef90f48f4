// What the result is checked against. With no sampler, it must keep inside the picture by itself.
kernel void reference(read_only image2d_t in, write_only image2d_t expected)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    float4 sum = 0.0f;
    for (int k = 0; k < 9; ++k)
        sum += read_imagef(in, clamp(at + (int2)(k % 3 - 1, k / 3 - 1), (int2)(0), get_image_dim(in) - 1));
    write_imagef(expected, at, sum / 9.0f);
}
