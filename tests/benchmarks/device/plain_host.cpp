// The least host program that launches a kernel or moves a buffer, and prints the median of its events' times in
// nanoseconds. It uses the first device. Usage: plain_host gemm|saxpy|upload|download SIZE [SOURCE]

#include "runtime/opencl.h"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <fstream>
#include <random>
#include <sstream>

namespace {

using Enqueue = std::function<void(cl::Event*)>;

cl_ulong medianTime(const Enqueue& enqueue)
{
    std::vector<cl_ulong> times;
    const auto start = std::chrono::steady_clock::now();
    while (times.size() < 10 || std::chrono::steady_clock::now() - start < std::chrono::milliseconds(600)) {
        cl::Event event;
        enqueue(&event);
        event.wait();
        times.push_back(event.getProfilingInfo<CL_PROFILING_COMMAND_END>() -
                        event.getProfilingInfo<CL_PROFILING_COMMAND_START>());
    }
    times.erase(times.begin(), times.begin() + std::ssize(times) / 3); // the warm-up
    std::ranges::sort(times);
    return times[times.size() / 2];
}

cl_ulong measure(const std::string& work, int size, const char* sourcePath)
{
    const cl::Context context(CL_DEVICE_TYPE_ALL);
    const cl::CommandQueue queue(context, CL_QUEUE_PROFILING_ENABLE);
    std::vector<float> data(work == "gemm" ? std::size_t(size) * size : size);
    std::ranges::generate(
        data, [random = std::minstd_rand()]() mutable { return std::uniform_real_distribution<float>(-1, 1)(random); });
    const std::size_t bytes = data.size() * sizeof(float);
    const auto filledBuffer = [&] { return cl::Buffer(context, CL_MEM_COPY_HOST_PTR, bytes, data.data()); };
    const cl::Buffer a = filledBuffer();
    if (work == "upload" || work == "download") {
        queue.enqueueWriteBuffer(a, CL_TRUE, 0, bytes, data.data());
        return medianTime([&](cl::Event* event) {
            work == "upload" ? queue.enqueueWriteBuffer(a, CL_TRUE, 0, bytes, data.data(), nullptr, event)
                             : queue.enqueueReadBuffer(a, CL_TRUE, 0, bytes, data.data(), nullptr, event);
        });
    }

    std::ostringstream source;
    source << std::ifstream(sourcePath).rdbuf();
    const cl::Program program(context, source.str());
    program.build("-DBX=8 -DBY=8 -DTX=2 -DTY=2 -DDEPTH=16");
    cl::Kernel kernel(program, work.c_str());
    const cl::Buffer b = filledBuffer();
    const cl::Buffer c = filledBuffer();
    kernel.setArg(0, a);
    kernel.setArg(1, b);
    work == "gemm" ? kernel.setArg(2, c) : kernel.setArg(2, 2.5F);
    kernel.setArg(3, size);
    const cl::NDRange global = work == "gemm" ? cl::NDRange(size / 2, size / 2) : cl::NDRange(size);
    const cl::NDRange local = work == "gemm" ? cl::NDRange(8, 8) : cl::NDRange(64);
    return medianTime(
        [&](cl::Event* event) { queue.enqueueNDRangeKernel(kernel, cl::NullRange, global, local, nullptr, event); });
}

} // namespace

int main(int argc, char** argv)
try {
    if (argc < 3)
        return std::fputs("Usage: plain_host gemm|saxpy|upload|download SIZE [SOURCE]\n", stderr), 2;
    std::printf("%llu\n", static_cast<unsigned long long>(measure(argv[1], std::stoi(argv[2]), argv[argc - 1])));
} catch (const cl::Error& error) {
    std::fprintf(stderr, "%s failed with %d\n", error.what(), error.err());
    return 1;
}
