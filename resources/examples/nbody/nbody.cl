// Bodies that attract each other. The experiment uses these structs by name, and declares nothing again.

typedef struct {
    float2 position;
    float2 velocity;
    float mass; // four bytes of padding follow, since float2 is aligned to eight
} Body;

typedef struct {
    float time_step;
    float softening; // keeps the force finite when two bodies meet
} Settings;

// Moves each body one step on. It writes to a second buffer, since others still read the old positions.
kernel void advance(global const Body *bodies, global Body *next, Settings settings, int n)
{
    int me = get_global_id(0);
    Body body = bodies[me];

    float2 acceleration = 0.0f;
    for (int other = 0; other < n; ++other) {
        float2 towards = bodies[other].position - body.position;
        float distance = sqrt(dot(towards, towards) + settings.softening * settings.softening);
        acceleration += bodies[other].mass * towards / (distance * distance * distance);
    }
    body.velocity += settings.time_step * acceleration;
    body.position += settings.time_step * body.velocity;
    next[me] = body;
}

// One work-item adds up the momentum, which the forces between the bodies cannot change.
kernel void measure(global const Body *bodies, global float2 *momentum, int n)
{
    float2 sum = 0.0f;
    for (int i = 0; i < n; ++i)
        sum += bodies[i].mass * bodies[i].velocity;
    *momentum = sum;
}
