#define OFFSET 10
