// An ordinary OpenCL program for the tests of capture. Usage: clyde_test_host SCENE [EXIT_CODE]

#include "runtime/opencl.h"

#include <unistd.h>

#include <cstdio>
#include <filesystem>
#include <fstream>
#include <future>
#include <map>
#include <numeric>

namespace {

constexpr std::size_t count = 256;
constexpr std::size_t bytes = count * sizeof(cl_int);

constexpr const char* shiftSource = R"(
kernel void shift(global const int *in, global int *out, int amount)
{
    out[get_global_id(0)] = in[get_global_id(0)] + amount;
})";

/// The constructor's own build asks for OpenCL C 2.0, which PoCL 6 refuses.
cl::Program builtProgram(const std::string& source)
{
    cl::Program program(source);
    program.build("");
    return program;
}

cl::Buffer countingBuffer(std::size_t size = count, cl_mem_flags flags = 0)
{
    std::vector<cl_int> values(size);
    std::iota(values.begin(), values.end(), 0);
    return {CL_MEM_COPY_HOST_PTR | flags, size * sizeof(cl_int), values.data()};
}

void printSum(const cl::Buffer& buffer)
{
    std::vector<cl_int> values(buffer.getInfo<CL_MEM_SIZE>() / sizeof(cl_int));
    cl::copy(buffer, values.begin(), values.end());
    std::printf("sum %ld\n", std::accumulate(values.begin(), values.end(), 0L));
}

template <typename... Args>
cl::Kernel kernelOf(const cl::Program& program, const char* name, const Args&... args)
{
    cl::Kernel kernel(program, name);
    cl_uint index = 0;
    (kernel.setArg(index++, args), ...);
    return kernel;
}

void launch(const cl::Kernel& kernel, const cl::NDRange& global = count, const std::vector<cl::Event>& waits = {})
{
    cl::CommandQueue::getDefault().enqueueNDRangeKernel(kernel, cl::NullRange, global, cl::NullRange, &waits);
}

/// Three launches of one kernel and one of another, with a header that is gone by then.
void ordinary()
{
    std::filesystem::create_directory("headers");
    std::ofstream("headers/tuning.h") << "typedef struct { char sign; float2 scale; } Tuning;\n";
    const cl::Program program(std::string(R"(#include "tuning.h"
kernel void blend(global int *data, Tuning tuning, local int *shelf, global int *absent, ulong big)
{
    shelf[get_local_id(0)] = data[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    data[get_global_id(0)] = shelf[GROUP - 1 - get_local_id(0)] * tuning.sign * tuning.scale.y + !absent + (big >> 62);
})") + shiftSource);
    program.build("-I headers -D GROUP=4 -DGROUP=8 -w -cl-mad-enable");
    std::filesystem::remove_all("headers");

    const cl::Buffer data = countingBuffer();
    const cl::Buffer other = countingBuffer();
    for (cl_int amount = 1; amount <= 3; ++amount)
        launch(kernelOf(program, "shift", data, other, amount));
    const struct {
        cl_char sign;
        cl_float2 scale;
    } tuning{-1, {{0.1F, 2}}};
    cl::CommandQueue::getDefault().enqueueNDRangeKernel(
        kernelOf(program, "blend", other, tuning, cl::Local(8 * sizeof(cl_int)), cl::Buffer(), CL_ULONG_MAX), 8,
        count - 8, 8);
    printSum(other);
}

void memories()
{
    const cl::Program program = builtProgram(shiftSource + std::string(R"(
kernel void soften(read_only image2d_t from, sampler_t sampler, write_only image2d_t to)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(to, at, read_imagef(from, sampler, convert_float2(at) / 3));
})"));
    cl::Buffer whole = countingBuffer(4 * count);
    const auto part = [&whole](std::size_t first, std::size_t size) {
        const cl_buffer_region region{first * bytes, size * bytes};
        return whole.createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &region);
    };
    launch(kernelOf(program, "shift", whole, whole, 1));
    launch(kernelOf(program, "shift", part(1, 1), part(3, 1), 2));
    launch(kernelOf(program, "shift", part(1, 3), part(2, 1), 3));
    launch(kernelOf(program, "shift", countingBuffer(count, CL_MEM_HOST_NO_ACCESS), part(0, 1), 4));
    printSum(whole);

    std::vector<cl_uchar> pixels(4 * 5 * 3);
    std::iota(pixels.begin(), pixels.end(), 0);
    const cl::Context context = cl::Context::getDefault();
    const cl::ImageFormat format(CL_RGBA, CL_UNORM_INT8);
    const cl::Image2D from(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, format, 5, 3, 0, pixels.data());
    const cl::Image2D to(context, CL_MEM_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS, format, 5, 3);
    const cl::Sampler sampler(context, CL_TRUE, CL_ADDRESS_REPEAT, CL_FILTER_LINEAR);
    launch(kernelOf(program, "soften", from, sampler, to), {5, 3});
}

/// Loads the binary that it keeps in a file, which it first makes if need be.
void cached()
{
    if (!std::filesystem::exists("cache")) {
        const auto binary = builtProgram(shiftSource).getInfo<CL_PROGRAM_BINARIES>().front();
        std::ofstream("cache").write(reinterpret_cast<const char*>(binary.data()), std::ssize(binary));
    }
    std::ifstream file("cache");
    const cl::Program program(cl::Context::getDefault(), {cl::Device::getDefault()},
                              {std::vector<unsigned char>(std::istreambuf_iterator(file), {})});
    program.build();
    const cl::Buffer data = countingBuffer();
    launch(kernelOf(program, "shift", data, data, 7));
    printSum(data);
}

void linked()
{
    const cl::Program header(std::string("int triple(int x);\n"));
    const char* name = "sub/triple.h";
    const std::vector units{
        cl::Program(std::string("#include \"sub/triple.h\"\nkernel void use(global int *x) { *x = triple(5); }")),
        cl::Program(std::string("int triple(int x) { return 3 * x; }"))};
    for (const cl::Program& unit : units)
        clCompileProgram(unit(), 0, nullptr, "", 1, &header(), &name, nullptr, nullptr);
    const cl::Buffer data = countingBuffer();
    cl::CommandQueue::getDefault().enqueueTask(kernelOf(cl::linkProgram(units), "use", data));
    printSum(data);
}

void obstacles()
{
    const cl::Buffer data = countingBuffer();
    static cl::Kernel kernel = kernelOf(builtProgram(shiftSource), "shift", data, data, 1);
    cl::UserEvent go(cl::Context::getDefault());
    launch(kernel, count, {go});
    go.setStatus(CL_COMPLETE);

    std::promise<void> launched;
    cl::Event marker;
    cl::CommandQueue::getDefault().enqueueMarkerWithWaitList(nullptr, &marker);
    marker.wait();
    const auto launchNow = [](cl_event, cl_int, void* promise) {
        launch(kernel);
        static_cast<std::promise<void>*>(promise)->set_value();
    };
    marker.setCallback(CL_COMPLETE, launchNow, &launched);
    launched.get_future().wait();

    const std::size_t global = count;
    const std::size_t local = count - 1;
    std::printf("refused %d\n", clEnqueueNDRangeKernel(cl::CommandQueue::getDefault()(), kernel(), 1, nullptr, &global,
                                                       &local, 0, nullptr, nullptr));
    clSetKernelArgSVMPointer(kernel(), 1, clSVMAlloc(cl::Context::getDefault()(), CL_MEM_READ_WRITE, bytes, 0));
    launch(kernel);
    printSum(data);
}

void tiny()
{
    const cl::Program program = builtProgram("kernel void charge(global float *q) { q[get_global_id(0)] = 1.6e-19f; }");
    launch(kernelOf(program, "charge", countingBuffer()));
}

void crash()
{
    launch(kernelOf(builtProgram(shiftSource), "shift", countingBuffer(), cl::Buffer(), 1));
}

/// Launches once, and then never ends.
void endless()
{
    const cl::Buffer data = countingBuffer();
    launch(kernelOf(builtProgram(shiftSource), "shift", data, data, 1));
    printSum(data);
    std::fflush(stdout);
    pause();
}

} // namespace

int main(int argc, char** argv)
{
    const std::map<std::string, void (*)()> scenes{
        {"ordinary", ordinary},   {"memories", memories}, {"cached", cached},   {"linked", linked},
        {"obstacles", obstacles}, {"crash", crash},       {"endless", endless}, {"tiny", tiny}};
    scenes.at(argv[1])();
    cl::CommandQueue::getDefault().finish();
    return argc > 2 ? std::atoi(argv[2]) : 0;
}
