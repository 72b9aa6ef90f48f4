#define SUM(i) (b[i] + a[i])

kernel void add(global const int* a, global const int* b, global int* c, int n)
{
    int i = get_global_id(0);
    if (n > i)
        c[i] = SUM(i);
}
