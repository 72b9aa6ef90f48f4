// One pass of a bitonic sort. Each work-item puts one pair in order. After stage s, runs of 2 << s keys are sorted,
// up and down in turn.
kernel void order_pairs(global int *keys, int stage, int pass)
{
    int pair = get_global_id(0);
    int distance = 1 << (stage - pass);
    int low = pair / distance * 2 * distance + pair % distance;
    bool rises = (low >> (stage + 1)) % 2 == 0;

    int a = keys[low], b = keys[low + distance];
    keys[low] = rises ? min(a, b) : max(a, b);
    keys[low + distance] = rises ? max(a, b) : min(a, b);
}
