// A running total (an inclusive prefix sum). Groups cannot wait for each other, so it takes three launches.

// Returns the sum of `value` over this work-item and those before it in its group.
int scan_group(int value, local int *scratch)
{
    size_t me = get_local_id(0);
    for (size_t reach = 1; reach < get_local_size(0); reach *= 2) {
        scratch[me] = value;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (me >= reach)
            value += scratch[me - reach];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    return value;
}

// Pass 1: each group scans its own block, and notes the block's total.
kernel void scan_blocks(global const int *input, global int *output, global int *totals, local int *scratch, uint n)
{
    size_t i = get_global_id(0);
    int sum = scan_group(i < n ? input[i] : 0, scratch);
    if (i < n)
        output[i] = sum;
    if (get_local_id(0) == get_local_size(0) - 1)
        totals[get_group_id(0)] = sum;
}

// Pass 2: one group works out, for each block, the total of all the blocks before it.
kernel void scan_totals(global const int *totals, global int *starts, local int *scratch)
{
    size_t block = get_local_id(0);
    starts[block] = scan_group(totals[block], scratch) - totals[block];
}

// Pass 3: each block adds what came before it.
kernel void add_starts(global int *output, global const int *starts, uint n)
{
    size_t i = get_global_id(0);
    if (i < n)
        output[i] += starts[get_group_id(0)];
}

// The same result from a single work-item, to check against.
kernel void reference(global const int *input, global int *expected, uint n)
{
    int sum = 0;
    for (uint i = 0; i < n; ++i) {
        sum += input[i];
        expected[i] = sum;
    }
}
