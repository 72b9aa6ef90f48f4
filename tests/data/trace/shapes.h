typedef struct {
    float2 at;
    int tags[2];
} Point;

float twice(float value)
{
    float doubled = 2 * value;
    return doubled;
}
