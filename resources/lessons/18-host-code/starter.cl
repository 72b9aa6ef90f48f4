// TODO: this does not fit the host's calls.
kernel void scale(global const float *x,
                  global float *y,
                  float a, int n)
{
    int i = get_global_id(0);
    y[i] = a * x[i];
}
