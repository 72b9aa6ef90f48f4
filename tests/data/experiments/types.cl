// Kernels whose types only a compiler can lay out.

#ifndef REAL
#define REAL float
#endif
typedef REAL real;

struct Cell {
    char tag;
    real weights[3];
};

typedef struct {
    short id;
    float3 pos;
    struct Cell cells[2];
} Body;

kernel void weigh(global Body *bodies, global real *out, struct Cell extra, real scale)
{
    global Body *body = &bodies[get_global_id(0)];
    out[get_global_id(0)] = scale * (body->id + body->pos.z + body->cells[1].weights[2] + extra.weights[1] + extra.tag);
    body->pos.x += 1;
}

kernel void size_of_real(global int *size, local real *scratch)
{
    scratch[0] = 1;
    *size = sizeof(real) * scratch[0];
}
