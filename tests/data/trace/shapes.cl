#include "shapes.h"

constant int weights[3] = {5, 6, 7};

float reach(Point p, int* calls)
{
    ++*calls;
    return twice(p.at.x) + p.tags[1];
}

kernel void shapes(global const float4* in, global float* out, global Point* points)
{
    int i = get_global_id(0);
    float4 v = in[i];
    global float* mine = out + i;
    int calls = 0;
    int squares[3];
    for (int k = 0; k < 2; ++k) {
        int square = (i + k) * (i + k);
        squares[k] = square;
    }
    Point p = {v.xy, {i, weights[1]}};
    float far = reach(p, &calls);
    if (i > 0 && !(i % 2))
        far = -far;
    switch (i) {
    case 1:
    case 2: v.w = 0; break;
    default: break;
    }
    for (int k = 0; k < i; ++k) far += twice(1);
    points[i].at.y = v.w;
    *mine = far;
}
