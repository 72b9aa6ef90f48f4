#include "inputs.h"

#include "data/formats/data_file.h"
#include "support/test.h"

namespace clyde::test {
namespace {

constexpr auto doubleKernel = "kernel void k(global float* x) { x[get_global_id(0)] *= 2; }\n";
constexpr auto fewOnes = "shape = [1024]\nfill = 1";

template <typename Make>
std::string repeated(int count, Make make)
{
    std::string text;
    for (int i = 0; i < count; ++i)
        text += make(i);
    return text;
}

void writeProgram(const ScratchFolder& folder, const std::string& source, std::string_view contents = fewOnes,
                  std::uint64_t count = 1024, int steps = 1)
{
    folder.write("k.cl", source);
    folder.write("k.clyde.toml", fmt::format("sources = ['k.cl']\n[buffers.x]\ntype = 'float'\n{}\n", contents) +
                                     repeated(steps, [&](int) {
                                         return fmt::format("[[steps]]\nkernel = 'k'\nglobal = [{}]\n", count);
                                     }));
}

void longSource(const ScratchFolder& folder)
{
    writeProgram(folder,
                 repeated(10'000, [](int i) {
                     return fmt::format("static inline float f{0}(float v)\n{{\n    v += {0};\n    return v;\n}}\n", i);
                 }) + "kernel void k(global float* x) { x[get_global_id(0)] = f9999(1); }\n");
}

void manyWarnings(const ScratchFolder& folder)
{
    writeProgram(folder, repeated(10'000, [](int i) { return fmt::format("#warning number {}\n", i); }) + doubleKernel);
}

void manyKernels(const ScratchFolder& folder)
{
    writeProgram(folder, doubleKernel + repeated(499, [](int i) {
                             return fmt::format("kernel void k{0}(global float* x) {{ x[get_global_id(0)] += {0}; }}\n",
                                                i);
                         }));
}

void largeBuffer(const ScratchFolder& folder)
{
    writeProgram(folder, doubleKernel, "shape = [268435456]\nrandom = [0, 1]", 1 << 28);
}

void longTable(const ScratchFolder& folder)
{
    folder.write("x.csv", "value\n" + repeated(10'000'000, [](int i) { return fmt::format("{}.25\n", i % 9973); }));
    writeProgram(folder, doubleKernel, "file = 'x.csv'", 10'000'000);
}

void largeImage(const ScratchFolder& folder)
{
    const Array noise{vectorType(Scalar::UChar, 4), {4320, 7680}, {}, {RandomFill{{0, 4}, 0, 255, 1}}};
    if (!writeDataFile(folder.path("in.png"), noise))
        qFatal("cannot write the picture");
    folder.write("k.cl", "kernel void k(read_only image2d_t in, write_only image2d_t out)\n{\n"
                         "    int2 at = (int2)(get_global_id(0), get_global_id(1));\n"
                         "    write_imagef(out, at, 1 - read_imagef(in, at));\n}\n");
    folder.write("k.clyde.toml", "sources = ['k.cl']\n"
                                 "images.in = { order = 'rgba', channel = 'unorm_int8', file = 'in.png' }\n"
                                 "images.out = { order = 'rgba', channel = 'unorm_int8', shape = [4320, 7680] }\n"
                                 "steps = [{ kernel = 'k', global = [7680, 4320] }]\n");
}

void largeSpace(const ScratchFolder& folder)
{
    writeProgram(folder, "kernel void k(global float* x) { x[get_global_id(0)] = 2 + 0 * (A + B + C); }\n");
    const std::string values = repeated(100, [](int i) { return fmt::format("{}, ", i); });
    folder.write("k.clyde.toml", folder.read("k.clyde.toml") +
                                     fmt::format("[defines]\nA = 0\nB = 0\nC = 0\n[tune]\nwhere = ['A + B + C < 200']\n"
                                                 "values = {{ A = [{0}], B = [{0}], C = [{0}] }}\n",
                                                 values));
}

} // namespace

const std::vector<LargeInput>& largeInputs()
{
    static const std::vector<LargeInput> inputs{
        {"1,024 floats", [](const ScratchFolder& folder) { writeProgram(folder, doubleKernel); }},
        {"50,000-line source", longSource},
        {"10,000 diagnostics", manyWarnings},
        {"500 kernels", manyKernels},
        {"1 GiB buffer", largeBuffer},
        {"10-million-row CSV", longTable},
        {"8K image", largeImage},
        {"1,000 steps", [](const ScratchFolder& folder) { writeProgram(folder, doubleKernel, fewOnes, 1024, 1000); }},
        {"a million configurations", largeSpace},
    };
    return inputs;
}

} // namespace clyde::test
