// Kernels for the experiments in this folder that use only built-in types.

kernel void nothing() {}

kernel void scalars(global long *out, char c, ushort s, long l, ulong u, float f, double d, int3 v, uchar16 wide)
{
    out[0] = c, out[1] = s, out[2] = l, out[3] = u >> 1, out[4] = f * 4, out[5] = d * 8;
    out[6] = v.x + 10 * v.y + 100 * v.z, out[7] = wide.s0 + wide.sf;
}

kernel void positions(global int *out)
{
    size_t x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
    out[((z - 30) * 2 + y - 20) * 4 + x - 10] = x + 100 * y + 10000 * z + 1000000 * get_local_size(0);
}

kernel void reverse(constant int *in, global int *out, local int *shelf, local char *spare)
{
    size_t me = get_local_id(0);
    shelf[me] = in[me];
    spare[me] = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[me] = shelf[get_local_size(0) - 1 - me] * spare[0];
}

kernel void add(global const int *from, global int *to, int amount)
{
    to[get_global_id(0)] = (from ? from[get_global_id(0)] : -1) + amount;
}

kernel void increase(global long *counter, long amount) { counter[get_global_id(0)] += amount; }

kernel void narrow(global const half *halves, global const float3 *triples, global half *sums, global bool *large)
{
    size_t i = get_global_id(0);
    float sum = vload_half(i, halves) + triples[i].x + triples[i].y + triples[i].z;
    vstore_half(sum, i, sums);
    large[i] = sum > 10;
}

kernel void add_lanes(global const float4 *in, global float *out) { out[get_global_id(0)] = dot(in[get_global_id(0)], 1.0f); }
