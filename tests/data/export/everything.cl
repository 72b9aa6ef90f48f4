#include "item.h"

// Named like a built-in function, with a parameter named like a word of C++.
kernel void step(global Item *items, Item new, int4 lanes, local float *shelf, global int *absent, ulong big)
{
    size_t i = get_global_id(0);
    shelf[0] = BIAS;
    items[i].whole += new.class + new.at[1].z + lanes.w + shelf[0] + !absent + (big >> 63) + TWICE(EOF);
}

kernel void sample(read_only image2d_t from, sampler_t sampler, read_only image1d_array_t lines,
                   read_only image2d_array_t planes, write_only image2d_t to)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    float4 others = read_imagef(lines, (int2)(3, 1)) + read_imagef(planes, (int4)(3, 1, 2, 0));
    write_imagef(to, at, read_imagef(from, sampler, convert_float2(at) + 1) + others);
}
