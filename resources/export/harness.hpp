// What main.cpp needs besides OpenCL: a device, files, test data and checks. It is the same for every experiment.
#pragma once

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl_half.h>
#include <CL/opencl.hpp>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

#include <unistd.h>

#ifndef HOST_FOLDER
#define HOST_FOLDER "."
#endif

__extension__ using Int128 = __int128;

// Starting and ending ------------------------------------------------------------------------------------------------

/// Calls `run` with the first argument, in the folder of the kernels. Returns 0 if all is well, 1 after a failed build
/// or check, 2 for a missing file or device, and 3 if an OpenCL call failed.
inline int run_and_report(bool (*run)(const std::string&), int argc, char** argv)
{
    try {
        if (chdir(HOST_FOLDER) != 0)
            throw std::runtime_error("cannot enter " HOST_FOLDER);
        return run(argc > 1 ? argv[1] : "") ? 0 : 1;
    } catch (const cl::BuildError& error) {
        for (const auto& [device, log] : error.getBuildLog())
            std::fprintf(stderr, "The build failed:\n%s\n", log.c_str());
        return 1;
    } catch (const cl::Error& error) {
        std::fprintf(stderr, "%s failed with error %d\n", error.what(), error.err());
        return 3;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 2;
    }
}

/// The device whose name, or whose platform's, holds `wanted`. With none wanted: `usual`, else a GPU, else any.
inline cl::Device choose_device(const std::string& wanted, const std::string& usual)
{
    const auto same_letter = [](unsigned char a, unsigned char b) { return std::tolower(a) == std::tolower(b); };
    std::vector<cl::Platform> platforms;
    cl::Platform::get(&platforms);
    cl::Device best;
    int best_score = 0;
    for (const cl::Platform& platform : platforms) {
        std::vector<cl::Device> devices;
        platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
        for (const cl::Device& device : devices) {
            const std::string name = device.getInfo<CL_DEVICE_NAME>() + ' ' + platform.getInfo<CL_PLATFORM_NAME>();
            if (std::search(name.begin(), name.end(), wanted.begin(), wanted.end(), same_letter) == name.end())
                continue;
            const bool is_gpu = device.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_GPU;
            const int score = name.find(usual) == 0 ? 3 : is_gpu ? 2 : 1;
            if (score > best_score) {
                best = device;
                best_score = score;
            }
        }
    }
    if (best_score == 0)
        throw std::runtime_error("no OpenCL device matches '" + wanted + "'");
    std::printf("Device: %s\n", best.getInfo<CL_DEVICE_NAME>().c_str());
    return best;
}

/// For a kernel named like a built-in function, which PoCL renames.
inline cl::Kernel find_kernel(const cl::Program& program, const std::string& name)
{
    const bool is_renamed =
        (';' + program.getInfo<CL_PROGRAM_KERNEL_NAMES>() + ';').find(";_cl_" + name + ';') != std::string::npos;
    return cl::Kernel(program, (is_renamed ? "_cl_" + name : name).c_str());
}

// Arithmetic ---------------------------------------------------------------------------------------------------------

inline std::int64_t divide_down(std::int64_t a, std::int64_t b)
{
    return a / b - (a % b != 0 && (a < 0) != (b < 0));
}

inline std::int64_t divide_up(std::int64_t a, std::int64_t b)
{
    return a / b + (a % b != 0 && (a < 0) == (b < 0));
}

inline std::int64_t round_up(std::int64_t value, std::int64_t multiple)
{
    return divide_up(value, multiple) * multiple;
}

inline std::int64_t power(std::int64_t base, std::int64_t exponent)
{
    return exponent == 0 ? 1 : base * power(base, exponent - 1);
}

inline std::int64_t nearest(double value)
{
    return std::llround(value);
}

// Data ---------------------------------------------------------------------------------------------------------------

/// OpenCL's 16-bit float, which C++ lacks.
struct Half {
    cl_half bits;
    operator float() const { return cl_half_to_float(bits); }
};

template <int Width>
struct Halves {
    Half s[Width];
};

inline Half to_half(double value, cl_half_rounding_mode mode = CL_HALF_RTE)
{
    return {cl_half_from_double(value, mode)};
}

template <typename T>
std::size_t size_in_bytes(const std::vector<T>& data)
{
    return data.size() * sizeof(T);
}

inline std::string read_file(const std::string& path)
{
    std::FILE* file = std::fopen(path.c_str(), "rb");
    if (file == nullptr)
        throw std::runtime_error("cannot read " + path);
    std::string bytes;
    char block[1 << 16];
    while (const std::size_t size = std::fread(block, 1, sizeof block, file))
        bytes.append(block, size);
    std::fclose(file);
    return bytes;
}

/// The file holds the elements just as the device lays them out.
template <typename T>
void read_data(const std::string& path, std::vector<T>& data)
{
    const std::string bytes = read_file(path);
    if (bytes.size() != size_in_bytes(data))
        throw std::runtime_error(path + " does not hold " + std::to_string(data.size()) + " elements");
    std::memcpy(data.data(), bytes.data(), bytes.size());
}

/// Value `index` of the SplitMix64 sequence that starts at `key`.
inline std::uint64_t random_bits(std::uint64_t key, std::uint64_t index)
{
    std::uint64_t x = key + (index + 1) * 0x9e3779b97f4a7c15;
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
    x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
    return x ^ (x >> 31);
}

/// In [0, 1), with 24 random bits.
inline float random_fraction(std::uint64_t key, std::uint64_t index)
{
    const auto mix = [](std::uint32_t x) {
        x = (x ^ (x >> 16)) * 0x85ebca6b;
        x = (x ^ (x >> 13)) * 0xc2b2ae35;
        return x ^ (x >> 16);
    };
    key = random_bits(key, index >> 32);
    return float(mix(mix(std::uint32_t(index + key)) ^ std::uint32_t(key >> 32)) >> 8) * 0x1p-24f;
}

/// The value that Clyde makes for scalar number `column` of element `index`. Integers include `high`; floats do not.
template <typename T, typename Low, typename High>
T uniform(Low low, High high, std::uint64_t key, int column, std::uint64_t index)
{
    key = random_bits(key, column);
    if constexpr (std::is_integral_v<T>) {
        __extension__ const unsigned __int128 bits = random_bits(key, index);
        return T(std::uint64_t(low) + (bits * (std::uint64_t(high) - std::uint64_t(low)) + bits) / (Int128(1) << 64));
    } else {
        using Real = std::conditional_t<std::is_same_v<T, double>, double, float>;
        const Real from = Real(low), to = Real(high);
        Real least = from < double(low) ? std::nextafter(from, Real(INFINITY)) : from;
        Real greatest = std::nextafter(to, -Real(INFINITY));
        if (least > greatest)
            least = greatest = from;
        const Real fraction =
            sizeof(Real) == 8 ? double(random_bits(key, index) >> 11) * 0x1p-53 : random_fraction(key, index);
        const Real value = std::clamp(from * (1 - fraction) + to * fraction, least, greatest);
        if constexpr (std::is_same_v<T, Half>) {
            const float first = to_half(least, CL_HALF_RTP), last = to_half(greatest, CL_HALF_RTN);
            return to_half(first <= last ? std::clamp(value, first, last) : value);
        } else {
            return value;
        }
    }
}

/// Runs one of the kernels in formulas/, which sets each element of `output` from vectors and numbers.
template <typename T, typename... Inputs>
void compute_formula(const cl::CommandQueue& queue, const std::string& source, const std::string& options,
                     std::vector<T>& output, const Inputs&... inputs)
{
    const cl::Context context = queue.getInfo<CL_QUEUE_CONTEXT>();
    cl::Program program(context, source);
    program.build(options.c_str());
    cl::Kernel kernel(program, "clyde_formula");

    std::vector<cl::Buffer> buffers;
    cl_uint position = 0;
    const auto pass_buffer = [&](const auto& data) {
        buffers.emplace_back(context, CL_MEM_COPY_HOST_PTR, size_in_bytes(data), (void*)data.data());
        kernel.setArg(position++, buffers.back());
    };
    const auto pass = [&](const auto& input) {
        if constexpr (std::is_arithmetic_v<std::decay_t<decltype(input)>>) {
            kernel.setArg(position++, input);
        } else {
            pass_buffer(input);
            kernel.setArg(position++, cl_long(input.size()));
        }
    };
    std::vector<cl_long> bad_indices(sizeof...(inputs) + 1);
    pass(output);
    pass_buffer(bad_indices);
    (pass(inputs), ...);

    queue.enqueueNDRangeKernel(kernel, cl::NullRange, cl::NDRange(round_up(output.size(), 64)));
    queue.finish();
    queue.enqueueReadBuffer(buffers[0], CL_TRUE, 0, size_in_bytes(output), output.data());
    queue.enqueueReadBuffer(buffers[1], CL_TRUE, 0, size_in_bytes(bad_indices), bad_indices.data());
    for (const cl_long index : bad_indices)
        if (index != 0)
            throw std::runtime_error("a formula reads element " + std::to_string(index) + ", which does not exist");
}

/// Prints the first few scalars.
template <typename Scalar, typename T>
void show(const char* name, const std::vector<T>& data)
{
    const std::size_t count = size_in_bytes(data) / sizeof(Scalar);
    Scalar first[8];
    std::memcpy(first, data.data(), std::min(sizeof first, size_in_bytes(data)));
    std::printf("%s:", name);
    for (std::size_t i = 0; i < std::min<std::size_t>(count, 8); ++i)
        std::printf(std::is_integral_v<Scalar> ? " %.0Lf" : " %Lg", (long double)first[i]);
    std::puts(count > 8 ? " ..." : "");
}

// Checks -------------------------------------------------------------------------------------------------------------

/// Integers must be equal. A float passes within `absolute + relative * |expected|`, or within `ulps` units in the last
/// place. NaN matches only NaN.
class Check {
public:
    explicit Check(const char* name, double absolute = 0, double relative = 0, std::uint64_t ulps = 0)
        : name(name), absolute(absolute), relative(relative), ulps(ulps)
    {
    }

    template <typename T, typename Expected>
    void compare(std::size_t index, const char* part, T actual, Expected expected)
    {
        if (!matches(actual, expected) && ++mismatches <= 10)
            std::printf("%s[%zu]%s is %.*Lg, not %.*Lg\n", name, index, part, digits<T>, (long double)actual, digits<T>,
                        (long double)expected);
    }

    /// `Precision` is the type whose last place counts.
    template <typename Precision, typename Sum, typename Expected>
    void compare_sum(Sum sum, Expected expected)
    {
        if (std::is_same_v<Sum, Int128> ? sum == expected : is_close<Precision>(double(sum), double(expected)))
            return;
        ++mismatches;
        std::printf("the sum of %s is %.17Lg, not %.17Lg\n", name, (long double)sum, (long double)expected);
    }

    bool passed() const
    {
        std::printf("Check of %s: %s\n", name, mismatches == 0 ? "passed" : "FAILED");
        return mismatches == 0;
    }

private:
    template <typename T>
    static constexpr int digits = sizeof(T) == 8 || std::is_integral_v<T> ? 20 : 9;

    template <typename T, typename Expected>
    bool matches(T actual, Expected expected) const
    {
        if constexpr (std::is_integral_v<T>)
            return (long double)actual == (long double)expected;
        else
            return is_close<T>(actual, expected);
    }

    template <typename T>
    bool is_close(double actual, double expected) const
    {
        if (!std::isfinite(actual) || !std::isfinite(expected))
            return actual == expected || (std::isnan(actual) && std::isnan(expected));
        const Int128 apart = rank<T>(std::max(actual, expected)) - rank<T>(std::min(actual, expected));
        return std::fabs(actual - expected) <= absolute + relative * std::fabs(expected) || apart <= ulps;
    }

    /// The bits of a positive float, read as an integer, count the floats below it.
    template <typename T>
    static Int128 rank(double value)
    {
        std::uint64_t bits = 0;
        if constexpr (std::is_same_v<T, Half>) {
            bits = to_half(std::fabs(value)).bits;
        } else {
            const T size = T(std::fabs(value));
            std::memcpy(&bits, &size, sizeof size);
        }
        return value < 0 ? -Int128(bits) : Int128(bits);
    }

    const char* name;
    double absolute;
    double relative;
    std::uint64_t ulps;
    std::size_t mismatches = 0;
};
