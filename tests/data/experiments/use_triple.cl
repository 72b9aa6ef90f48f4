#include "triple.h"

kernel void use_triple(global int *out) { out[get_global_id(0)] = triple(get_global_id(0)); }
