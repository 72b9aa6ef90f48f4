// A 3 x 3 Gaussian blur (weights 1 2 1 along each axis) in four reads, not nine.
// A linear sampler that reads at a pixel's corner averages the four pixels that meet there.
kernel void blur(read_only image2d_t source, write_only image2d_t blurred, sampler_t sampler)
{
    int2 pixel = (int2)(get_global_id(0), get_global_id(1));
    float2 corner = convert_float2(pixel); // the pixel's centre is half a unit further on

    float4 sum = read_imagef(source, sampler, corner)
               + read_imagef(source, sampler, corner + (float2)(1, 0))
               + read_imagef(source, sampler, corner + (float2)(0, 1))
               + read_imagef(source, sampler, corner + (float2)(1, 1));
    write_imagef(blurred, pixel, sum / 4);
}

// The same blur from nine reads with no sampler, which must keep inside the image by themselves.
kernel void reference(read_only image2d_t source, write_only image2d_t expected)
{
    int2 pixel = (int2)(get_global_id(0), get_global_id(1));
    float4 sum = 0.0f;
    for (int dy = -1; dy <= 1; ++dy) {
        for (int dx = -1; dx <= 1; ++dx) {
            int2 inside = clamp(pixel + (int2)(dx, dy), (int2)(0), get_image_dim(source) - 1);
            sum += (float)((2 - dx * dx) * (2 - dy * dy)) * read_imagef(source, inside);
        }
    }
    write_imagef(expected, pixel, sum / 16);
}
