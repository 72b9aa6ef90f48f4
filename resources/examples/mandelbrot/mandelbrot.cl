// The Mandelbrot set, with one work-item for each pixel.
// Press Run (F5). Then switch Live on and drag a slider, or change a colour.

#define SAMPLES 2 // along each side of a pixel, to smooth the edges

// Repeats z = z * z + c, and returns how many steps z takes to fly away; or -1 if it stays.
float escape_time(float2 c, int max_steps)
{
    // The heart and the disc beside it are known to stay, which saves most of the work.
    float q = (c.x - 0.25f) * (c.x - 0.25f) + c.y * c.y;
    if (q * (q + c.x - 0.25f) < 0.25f * c.y * c.y || (c.x + 1.0f) * (c.x + 1.0f) + c.y * c.y < 0.0625f)
        return -1.0f;

    float2 z = 0.0f;
    for (int step = 0; step < max_steps; ++step) {
        z = (float2)(z.x * z.x - z.y * z.y, 2.0f * z.x * z.y) + c;
        float size = z.x * z.x + z.y * z.y;
        if (size > 256.0f) // the fraction hides the bands between whole steps
            return max(step + 4.0f - native_log2(native_log2(size)), 0.0f);
    }
    return -1.0f;
}

// A cycle through night, amber, white and blue.
float3 colour_of(float time, float hue)
{
    if (time < 0.0f)
        return (float3)(0.02f, 0.02f, 0.06f);
    float3 turn = 0.11f * sqrt(time) + hue + (float3)(0.0f, -0.08f, -0.19f); // red, green and blue lag each other
    float3 wave = fabs(2.0f * (turn - floor(turn)) - 1.0f);
    return wave * wave * (3.0f - 2.0f * wave);
}

kernel void mandelbrot(global uchar4 *picture, int width, int height,
                       float centre_x, float centre_y, float zoom, float hue, int max_steps)
{
    int x = get_global_id(0);
    int y = get_global_id(1);
    if (x >= width || y >= height)
        return;

    float pixel_size = 2.5f / (height * exp2(zoom));
    float3 colour = 0.0f;
    for (int s = 0; s < SAMPLES * SAMPLES; ++s) {
        float2 within = ((float2)(s % SAMPLES, s / SAMPLES) + 0.5f) / SAMPLES;
        float2 offset = (float2)(x - 0.5f * width, 0.5f * height - y - 1) + within;
        colour += colour_of(escape_time((float2)(centre_x, centre_y) + offset * pixel_size, max_steps), hue);
    }
    picture[y * width + x] = convert_uchar4_sat_rte(255.0f * (float4)(colour / (SAMPLES * SAMPLES), 1.0f));
}

// For the checks: whether each of a few points flies away.
kernel void probe(global const float2 *points, global int *escapes, int max_steps)
{
    size_t i = get_global_id(0);
    escapes[i] = escape_time(points[i], max_steps) >= 0.0f;
}
