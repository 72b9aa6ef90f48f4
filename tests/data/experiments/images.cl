kernel void read_each(global float *out, read_only image1d_t line, read_only image1d_array_t lines,
                      read_only image2d_t plane, read_only image2d_array_t planes, read_only image3d_t volume)
{
    out[0] = read_imagef(line, 3).x;
    out[1] = read_imagef(lines, (int2)(3, 1)).x;
    out[2] = read_imagef(plane, (int2)(3, 1)).x;
    out[3] = read_imagef(planes, (int4)(3, 1, 2, 0)).x;
    out[4] = read_imagef(volume, (int4)(3, 1, 2, 0)).x;
}

kernel void sample(global float *out, int slot, read_only image2d_t plane, sampler_t sampler, float2 at)
{
    out[slot] = read_imagef(plane, sampler, at).x;
}

kernel void brighten(read_only image2d_t from, write_only image2d_t to)
{
    int2 pixel = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(to, pixel, read_imagef(from, pixel) + 10.0f / 255);
}
