kernel void scale(global float *y,
                  global const float *x,
                  int n, float a)
{
    int i = get_global_id(0);
    if (i < n)
        y[i] = a * x[i];
}
