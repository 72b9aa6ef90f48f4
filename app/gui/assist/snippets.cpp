#include "gui/assist/snippets.h"

namespace clyde {

std::vector<Completion> snippets()
{
    const auto snippet = [](const char* label, const QString& about, const char* text) {
        return Completion{label, QObject::tr("snippet: %1").arg(about), text};
    };
    return {
        snippet("kernel1d", QObject::tr("a kernel over a list"),
                "kernel void process(global const float* in, global float* out, const int n)\n{\n"
                "\tconst int i = get_global_id(0);\n\tif (i >= n)\n\t\treturn;\n\tout[i] = in[i]$0;\n}"),
        snippet("kernel2d", QObject::tr("a kernel over a grid"),
                "kernel void process(global const float* in, global float* out, const int width, const int height)\n{\n"
                "\tconst int x = get_global_id(0), y = get_global_id(1);\n\tif (x >= width || y >= height)\n"
                "\t\treturn;\n\tout[y * width + x] = in[y * width + x]$0;\n}"),
        snippet("gid", QObject::tr("this work-item's index"), "const int i = get_global_id(0);"),
        snippet("forloop", QObject::tr("a counting loop"), "for (int k = 0; k < n; ++k) {\n\t$0\n}"),
        snippet("gridloop", QObject::tr("a loop that strides by the global size"),
                "for (int k = get_global_id(0); k < n; k += get_global_size(0)) {\n\t$0\n}"),
        snippet("localbarrier", QObject::tr("wait for the group"), "barrier(CLK_LOCAL_MEM_FENCE);"),
        snippet("reduction", QObject::tr("sum a local array, for a power-of-two group"),
                "for (int stride = get_local_size(0) / 2; stride > 0; stride /= 2) {\n"
                "\tbarrier(CLK_LOCAL_MEM_FENCE);\n\tif (get_local_id(0) < stride)\n"
                "\t\tscratch[get_local_id(0)] += scratch[get_local_id(0) + stride];\n}\n"
                "barrier(CLK_LOCAL_MEM_FENCE);"),
        snippet("structtype", QObject::tr("a struct with a typedef"), "typedef struct {\n\tfloat value;$0\n} Item;"),
        snippet("samplerconstant", QObject::tr("a sampler that clamps to the edge"),
                "constant sampler_t sampler = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | "
                "CLK_FILTER_NEAREST;"),
        snippet("groupsize", QObject::tr("require a local size"), "__attribute__((reqd_work_group_size(64$0, 1, 1)))"),
        snippet("fp64", QObject::tr("enable double"), "#pragma OPENCL EXTENSION cl_khr_fp64 : enable"),
        snippet("fp16", QObject::tr("enable half"), "#pragma OPENCL EXTENSION cl_khr_fp16 : enable"),
    };
}

} // namespace clyde
